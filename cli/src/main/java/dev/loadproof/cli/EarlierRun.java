package dev.loadproof.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.TableChoice;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The result document that --only-failed names. */
record EarlierRun(Path file, Run run) {
    static EarlierRun read(Path file) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw LoadproofException.notFound(file + " does not exist, or cannot be read. Check the path.");
        }
        String advice = file + " is not the JSON of a run with results. Write one with compare --output result.json.";
        try {
            // Without the differing rows, which may be most of it.
            Run run = Documents.JSON
                    .rebuild()
                    .addMixIn(Result.class, WithoutRows.class)
                    .build()
                    .readValue(file, Run.class);
            if (run == null
                    || run.status() == null
                    || (run.listedResults().isEmpty() && run.followup() == null)
                    || run.listedResults().stream()
                            .anyMatch(result -> result == null
                                    || Stream.of(result.target(), result.verdict(), result.kinds(), result.columns())
                                            .anyMatch(Objects::isNull))) {
                throw LoadproofException.invalid(advice);
            }
            return new EarlierRun(file, run);
        } catch (JacksonException e) {
            throw LoadproofException.invalid(advice, e);
        }
    }

    @JsonIgnoreProperties("differences")
    private interface WithoutRows {}

    /** The pair that it was a run of, if any. */
    @Nullable
    String pair() {
        return run.listedResults().isEmpty() ? null : run.listedResults().get(0).pair();
    }

    /** Passing over what matched in another comparison would prove nothing of this one. */
    void requireToBeOf(@Nullable String pair, @Nullable String source, @Nullable String target) {
        for (Result result : run.listedResults()) {
            boolean isOwn = pair != null
                    ? pair.equalsIgnoreCase(result.pair())
                    : mayName(source, result.source()) && mayName(target, result.target());
            if (!isOwn) {
                throw LoadproofException.invalid(file + " is the result of another comparison, "
                        + (result.pair() != null
                                ? "the pair " + result.pair()
                                : result.source() + " against " + result.target())
                        + ". Name that one, or drop --only-failed.");
            }
        }
    }

    private static boolean mayName(@Nullable String asked, @Nullable String found) {
        if (asked == null || found == null) {
            return true;
        }
        return Reference.parse(asked) instanceof TableReference named
                ? Reference.parse(found) instanceof TableReference table
                        && (named.mayName(table) || (named.isPattern() && named.mayName(table.sibling(named.table()))))
                : isOfFiles(found);
    }

    private static boolean isOfFiles(@Nullable String side) {
        return side != null && !(Reference.parse(side) instanceof TableReference);
    }

    /** A result has only the names of its files, which others may have too. */
    private static boolean isSettled(Result result) {
        return result.is(Verdict.MATCH)
                && !result.stale()
                && !isOfFiles(result.source())
                && !isOfFiles(result.target());
    }

    /** After a run of the whole pair, a table that has appeared since is checked too. */
    void narrow(Request request) {
        Map<Boolean, List<Result>> byMatch =
                run.listedResults().stream().collect(Collectors.partitioningBy(EarlierRun::isSettled));
        if (Objects.equals(run.provenance().tablesNotChosen(), 0L)
                || run.status() != Run.Status.COMPLETED
                || neverGotGoing()) {
            request.with(
                    "skipTables",
                    requireNonNull(byMatch.get(true)).stream()
                            .map(result -> TableChoice.nameOf(result.target()))
                            .toList());
        } else {
            Stream<String> failed = requireNonNull(byMatch.get(false)).stream()
                    .flatMap(result -> Stream.concat(Stream.ofNullable(result.source()), Stream.of(result.target())));
            Stream<String> left = Stream.ofNullable(run.followup()).flatMap(followup -> followup.notChecked().stream());
            request.with(
                    "onlyTables",
                    Stream.concat(failed, left)
                            .map(TableChoice::nameOf)
                            .distinct()
                            .toList());
        }
    }

    private boolean neverGotGoing() {
        return run.listedResults().size() == 1
                && run.listedResults().get(0).is(Verdict.ERROR)
                && run.listedResults().get(0).target().matches("(?s).*[*?].*");
    }

    Followup followedBy(Run later, boolean lookedForAll) {
        return Followup.of(neverGotGoing() ? List.of() : run.listedResults(), later, lookedForAll);
    }
}
