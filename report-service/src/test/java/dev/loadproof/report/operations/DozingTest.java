package dev.loadproof.report.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loadproof.model.reference.Database;
import dev.loadproof.report.store.Store;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DozingTest {
    private final AtomicLong nanos = new AtomicLong();
    private final AtomicInteger runs = new AtomicInteger();
    private final Store store;

    DozingTest(@TempDir Path folder) {
        store = Store.open(new Database("store", "jdbc:sqlite:" + folder.resolve("report.db"), null, null));
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void runsAfterAWriteOrAWhile() {
        Dozing dozing = new Dozing(store, nanos::get, runs::incrementAndGet);
        dozing.run();
        dozing.run();
        assertThat(runs).hasValue(1);

        store.write(sql -> {});
        dozing.run();
        dozing.run();
        assertThat(runs).hasValue(2);

        nanos.addAndGet(Dozing.LONGEST.toNanos());
        dozing.run();
        assertThat(runs).hasValue(3);
    }

    @Test
    void aWriteDuringTheStepGetsARunOfItsOwn() {
        Dozing dozing = new Dozing(store, nanos::get, () -> {
            if (runs.incrementAndGet() == 1) {
                store.write(sql -> {});
            }
        });
        dozing.run();
        dozing.run();
        assertThat(runs).hasValue(2);
    }

    @Test
    void aFailingStepIsNotSkippedAndSoNotTakenForHealthy() {
        Dozing dozing = new Dozing(store, nanos::get, () -> {
            throw new IllegalStateException();
        });
        assertThatIllegalStateException().isThrownBy(dozing::run);
        assertThatIllegalStateException().isThrownBy(dozing::run);
    }
}
