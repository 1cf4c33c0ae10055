package dev.loadproof.report.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.model.outcome.Cause;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CauseGroupTest {
    private static Result changed(String table, Result.ChangedColumn... columns) {
        return ResultBuilder.mismatch()
                .with("comparisonId", table)
                .with("target", table)
                .with("kinds", List.of("CHANGED_VALUES"))
                .with("columns", columns)
                .build();
    }

    @Test
    void theCauseThatSpoilsTheMostTablesComesFirst() {
        List<CauseGroup> groups = CauseGroup.of(List.of(
                changed(
                        "india",
                        new Result.ChangedColumn("opened", 2, "TIME_SHIFT", null),
                        new Result.ChangedColumn("closed", 3, "TIME_SHIFT", null)),
                changed(
                        "local",
                        new Result.ChangedColumn("opened", 1, "TIME_SHIFT", null),
                        new Result.ChangedColumn("note", 900, null, null)),
                ResultBuilder.match().build()));
        assertThat(groups)
                .extracting(CauseGroup::cause, CauseGroup::tables, CauseGroup::count)
                .containsExactly(tuple("TIME_SHIFT", 2L, 6L), tuple("UNEXPLAINED", 1L, 900L));
        assertThat(groups.get(0).members())
                .extracting(CauseGroup.Member::target)
                .containsExactly("india", "india", "local");
    }

    @ParameterizedTest
    @EnumSource(Cause.class)
    void everyCauseHasAGroupWithATitle(Cause cause) {
        assertThat(CauseGroup.of(List.of(changed("t", new Result.ChangedColumn("v", 1, cause.name(), null)))))
                .extracting(CauseGroup::cause, CauseGroup::title)
                .containsExactly(tuple(cause.name(), cause.title));
    }
}
