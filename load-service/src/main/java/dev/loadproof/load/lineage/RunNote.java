package dev.loadproof.load.lineage;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.DatasetNames.Dataset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one or more events have said of a run. Notes add up to the same in any order and however often they repeat.
 *
 * @param isFinished whether it has completed or failed, either of which may have written
 * @param invocationId dbt's, which stays the same when dbt-ol sends a run again under a new id
 * @param queryId provenance, like the event's time: neither pins a check
 */
public record RunNote(
        String runId,
        String job,
        boolean isFinished,
        @Nullable String invocationId,
        @Nullable String batchId,
        @Nullable String queryId,
        @Nullable String eventTime,
        List<Output> outputs) {
    /** What a run did to an output. A later constant wins, so that a table that is dropped and made anew is checked. */
    public enum Change {
        UNSTATED,
        DROPPED,
        WRITTEN
    }

    /** Its names are its own, and then those of its symlinks. */
    public record Output(List<Dataset> names, Change change) {
        public Dataset dataset() {
            return names.get(0);
        }

        Output plus(Output other) {
            return new Output(
                    Stream.concat(names.stream(), other.names.stream())
                            .distinct()
                            .toList(),
                    ObjectUtils.max(change, other.change));
        }
    }

    public String loadId() {
        return requireNonNullElse(invocationId, runId);
    }

    /** The outputs that are loads by now. */
    public Stream<Output> written() {
        return outputs.stream().filter(output -> isFinished && output.change != Change.DROPPED);
    }

    RunNote plus(RunNote other) {
        Map<Dataset, Output> all = new LinkedHashMap<>();
        Stream.concat(outputs.stream(), other.outputs.stream())
                .forEach(output -> all.merge(output.dataset(), output, Output::plus));
        return new RunNote(
                runId,
                job,
                isFinished || other.isFinished,
                invocationId == null ? other.invocationId : invocationId,
                batchId == null ? other.batchId : batchId,
                queryId == null ? other.queryId : queryId,
                isFinished ? eventTime : other.eventTime,
                List.copyOf(all.values()));
    }

    RunNote with(List<Output> others) {
        return new RunNote(runId, job, isFinished, invocationId, batchId, queryId, eventTime, others);
    }
}
