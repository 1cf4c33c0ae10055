package dev.loadproof.cli.client;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Run;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.MappingIterator;

/** Asks {@code loadproof up} for what takes the connections themselves, since it may hold a DuckDB file. */
public record UpClient(Api api) {
    /** A line of the answer that holds every difference: one for each row, and then the run. */
    public record Line(
            @Nullable Map<String, @Nullable String> row,
            @Nullable Run run) {}

    public Checks checks() {
        return Documents.JSON.treeToValue(ofUp(() -> api.post("/up/check", "{}")), Checks.class);
    }

    public Run compare(Map<String, Object> request, Path differences) {
        return DifferencesFile.write(differences, rows -> {
            try (MappingIterator<Line> lines = Documents.JSON
                    .readerFor(Line.class)
                    .readValues(ofUp(() -> api.stream("/up/differences", Json.write(request))))) {
                while (lines.hasNext()) {
                    Line line = lines.next();
                    if (line.run != null) {
                        return line.run;
                    }
                    rows.accept(requireNonNull(line.row));
                }
                throw brokenOff(null);
            } catch (JacksonException e) {
                throw brokenOff(e);
            }
        });
    }

    private static LoadproofException brokenOff(@Nullable Exception cause) {
        return LoadproofException.unavailable(
                "The server's answer broke off, so no file was written. See its log, and try again.", cause);
    }

    private static <T> T ofUp(Supplier<T> call) {
        try {
            return call.get();
        } catch (LoadproofException e) {
            throw e.category() != LoadproofException.Category.NOT_FOUND
                    ? e
                    : LoadproofException.invalid(
                            "Only loadproof up does this for a command. Services that run apart hold no database file, so run it without --server and LOADPROOF_SERVER.",
                            e);
        }
    }
}
