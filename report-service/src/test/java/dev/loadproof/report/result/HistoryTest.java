package dev.loadproof.report.result;

import static dev.loadproof.report.result.ResultBuilder.ending;
import static dev.loadproof.report.result.ResultBuilder.match;
import static dev.loadproof.report.result.ResultBuilder.mismatch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
    /** The results get the ids 1, 2, 3 and so on. */
    private static History of(ResultBuilder... oldestFirst) {
        List<Result> newestFirst = new ArrayList<>();
        for (ResultBuilder result : oldestFirst) {
            newestFirst.add(
                    0,
                    result.with("comparisonId", String.valueOf(newestFirst.size() + 1))
                            .build());
        }
        return History.of("wh:b.t", newestFirst, false);
    }

    private static List<String> episodes(History.Pairing pair) {
        return pair.episodes().stream()
                .map(episode -> episode.began().comparisonId() + " to "
                        + (episode.healed() == null ? "now" : episode.healed().comparisonId()))
                .toList();
    }

    private static List<String> episodes(ResultBuilder... oldestFirst) {
        return episodes(of(oldestFirst).pairs().get(0));
    }

    @Test
    void anEpisodeRunsFromTheFirstMismatchToTheMatchThatClearsIt() {
        assertThat(episodes(match(), ending("ERROR"), match())).isEmpty();
        assertThat(episodes(match(), mismatch(), mismatch(), match(), match(), mismatch()))
                .containsExactly("6 to now", "2 to 4");
    }

    @Test
    void nothingLessThanAMatchHeals() {
        assertThat(episodes(mismatch(), ending("ERROR"), ending("UNPROVEN"), match().scope("filter", "id < 5")))
                .containsExactly("1 to now");
    }

    @Test
    void anEpisodeLastsUntilItsLastPartitionHeals() {
        assertThat(episodes(
                        mismatch().inPartitions("mon"),
                        mismatch().inPartitions("tue"),
                        match().inPartitions("tue"),
                        match().inPartitions("mon")))
                .containsExactly("1 to 4");
    }

    @Test
    void eachSourceHasItsOwnEpisodesAndAllLoadedFilesCountAsOne() {
        History history = of(
                mismatch(),
                mismatch().with("source", "1.csv").with("loadId", "first"),
                match().with("source", "2.csv").with("loadId", "second"),
                match().with("source", "wh:other.t"));
        assertThat(history.pairs())
                .extracting(History.Pairing::source, pair -> pair.checks().size(), pair -> episodes(pair))
                .containsExactly(
                        tuple("wh:other.t", 1, List.of()),
                        tuple(null, 2, List.of("2 to 3")),
                        tuple("wh:a.t", 1, List.of("1 to now")));
    }
}
