package dev.loadproof.comparison.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchesTest {

    @Test
    void keepsToTheLimitAndSpreadsTheLargeTables() {
        List<Long> rows = Stream.concat(
                        Stream.generate(() -> 1000L).limit(96),
                        Stream.generate(() -> 200_000L).limit(4))
                .toList();
        List<List<Long>> batches = Batches.of(rows, Long::longValue, new Pace(3, 25));
        assertThat(batches)
                .hasSize(4)
                .allSatisfy(batch -> assertThat(batch).hasSize(25).containsOnlyOnce(200_000L));
    }

    @Test
    void chargesAFailureToItsOneItem() {
        List<Integer> done = new ArrayList<>();
        List<Integer> failed = new ArrayList<>();
        Batches.isolating(
                IntStream.range(0, 25).boxed().toList(),
                items -> {
                    if (items.contains(13)) {
                        throw LoadproofException.invalid("broken");
                    }
                    done.addAll(items);
                },
                (item, failure) -> failed.add(item));
        assertThat(failed).containsExactly(13);
        assertThat(done).hasSize(24).doesNotHaveDuplicates();
    }
}
