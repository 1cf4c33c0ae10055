package dev.loadproof.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ProofsTest {
    @Test
    void aTableHasOneTurnHoweverItIsNamed() throws InterruptedException {
        try (Warehouses warehouses = Warehouses.forLoading(List.of(new Database("wh", "jdbc:duckdb:", null, null)))) {
            Proofs proofs = new Proofs(warehouses, Duration.ZERO);
            List<String> loads = new CopyOnWriteArrayList<>();
            Thread sameTable = new Thread(
                    () -> proofs.inTurn(TableReference.parseOne("WH:Main.T"), "2", () -> loads.add("second")));

            proofs.inTurn(TableReference.parseOne("wh:t"), "1", () -> {
                sameTable.start();
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> !sameTable.isAlive() || sameTable.getState() == Thread.State.BLOCKED);
                CompletableFuture.runAsync(() ->
                                proofs.inTurn(TableReference.parseOne("wh:other.t"), "3", () -> loads.add("its twin")))
                        .join();
                return loads.add("first");
            });
            sameTable.join();

            assertThat(loads).containsExactly("its twin", "first", "second");
        }
    }
}
