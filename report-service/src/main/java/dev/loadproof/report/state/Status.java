package dev.loadproof.report.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What has changed since a time. Every pair that does not match is in one of the first three lists. */
public record Status(
        Instant since,
        @JsonProperty("new") List<TableState> fresh,
        List<TableState> worse,
        List<TableState> same,
        List<TableState> healed) {

    private enum Change {
        NEW,
        WORSE,
        SAME,
        HEALED,
        NONE
    }

    public static Status of(List<TableState> tables, Instant since) {
        Map<Change, List<TableState>> byChange =
                tables.stream().collect(Collectors.groupingBy(table -> changeOf(table, since)));
        Function<Change, List<TableState>> list = change -> byChange.getOrDefault(change, List.of());
        return new Status(
                since,
                list.apply(Change.NEW),
                list.apply(Change.WORSE),
                list.apply(Change.SAME),
                list.apply(Change.HEALED));
    }

    private static Change changeOf(TableState table, Instant since) {
        Predicate<@Nullable Instant> isRecent = time -> time != null && !time.isBefore(since);
        if (table.result().is(Verdict.MATCH)) {
            return isRecent.test(table.healedAt()) ? Change.HEALED : Change.NONE;
        }
        return isRecent.test(table.since())
                ? Change.NEW
                : isRecent.test(table.worsenedAt()) ? Change.WORSE : Change.SAME;
    }
}
