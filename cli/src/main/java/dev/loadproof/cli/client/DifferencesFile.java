package dev.loadproof.cli.client;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.report.result.Run;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.scratch.RowsFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The file of {@code --differences-file}, with a line for each differing row. */
public final class DifferencesFile {
    private DifferencesFile() {}

    /** Writes the lines that the comparison hands over, unless it fails. */
    static Run write(Path file, Function<Consumer<Map<String, @Nullable String>>, Run> comparison) {
        try (RowsFile rows = new RowsFile(file, List.of("table", "change", "duplicate"));
                Warehouses none = Warehouses.forReading(List.of())) {
            Run run = comparison.apply(rows::add);
            rows.write(none.scratch());
            return run;
        }
    }

    /** Compares on connections that stay open, and hands the lines over from several threads. */
    public static Run linesOf(
            Plan plan, Config config, Warehouses warehouses, Consumer<Map<String, @Nullable String>> lines) {
        return Stages.borrowing(config, warehouses)
                .check(plan, Progress.NONE, (ref, row) -> lines.accept(lineOf(ref, row)), outcome -> {});
    }

    static Map<String, @Nullable String> lineOf(ComparisonRef ref, CellValues.Row row) {
        Map<String, @Nullable String> line = new LinkedHashMap<>();
        line.put("table", ref.target());
        line.put("change", row.change().name());
        line.put("duplicate", Objects.toString(row.duplicate(), null));
        BiConsumer<String, @Nullable Map<String, @Nullable String>> add = (prefix, cells) -> Optional.ofNullable(cells)
                .ifPresent(some -> some.forEach((column, value) -> line.put(prefix + column, value)));
        add.accept("key.", row.key());
        add.accept("source.", row.source());
        add.accept("target.", row.target());
        return line;
    }
}
