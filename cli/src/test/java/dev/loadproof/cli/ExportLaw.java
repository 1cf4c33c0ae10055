package dev.loadproof.cli;

import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.Databases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An engine's own export of a table matches the table, and loads back into an empty copy. A lossy export is never a MATCH. */
abstract class ExportLaw extends DamageLaw {
    abstract List<String> formats();

    /** Writes the rows of the table, which has that name, that meet the condition. */
    abstract void export(Specimens.Table table, String name, String condition, Path file) throws Exception;

    @ParameterizedTest
    @MethodSource("dev.loadproof.cli.DamageLaw#seeds")
    void anExportMatchesAndLoadsBack(long seed) throws Exception {
        Random random = new Random(seed);
        Loadproof product = Loadproof.configuredBy(
                Files.writeString(folder.resolve("loadproof.yml"), "connections: {wh: {url: \"" + url + "\"}}"));
        SoftAssertions softly = new SoftAssertions();
        List<Specimens.Table> tables = new ArrayList<>();
        for (String format : formats()) {
            List<Specimens.Type> lossless = specimens.types.stream()
                    .filter(type ->
                            !type.lossy().contains(format) && !type.exportedAs().isEmpty())
                    .toList();
            for (Specimens.Table table : Specimens.dealt(lossless, widthFor(1), random)) {
                String name = "t" + tables.size();
                String about = "seed " + seed + ", " + format + " of " + table;
                tables.add(table);
                sql(table.createdAs("a." + name));
                sql(new Specimens.Table(table.types(), List.of()).createdAs("b." + name));
                Path files = Files.createDirectory(folder.resolve(name));
                export(table, "a." + name, "id <> 1", files.resolve("most." + format));
                softly.assertThat(verdictOn(files, name))
                        .as("without a file: " + about)
                        .isNotEqualTo("MATCH");
                export(table, "a." + name, "id = 1", files.resolve("rest." + format));
                softly.assertThat(verdictOn(files, name)).as(about).isEqualTo("MATCH");
                Loadproof.Loaded loaded = product.copy("wh:b." + name, List.of(files.toString()), Map.of());
                softly.assertThat(loaded.proof().listedResults().stream().map(ExportLaw::inWords))
                        .as("load: " + about)
                        .containsExactly("MATCH");
            }
        }
        sweep("b")
                .forEach(result -> softly.assertThat(inWords(result))
                        .as("seed %d, loaded back: %s", seed, tables.get(numberOf(result)))
                        .isEqualTo("MATCH"));
        softly.assertAll();
    }

    @Test
    void aLossyExportIsNoMatch() throws Exception {
        SoftAssertions softly = new SoftAssertions();
        for (Specimens.Type type : specimens.types) {
            for (String format : type.lossy()) {
                String name = "t" + specimens.types.indexOf(type) + format;
                Specimens.Table table =
                        Specimens.dealt(List.of(type), 1, new Random(0)).get(0);
                sql(table.createdAs("a." + name));
                Path file = folder.resolve(name + "." + format);
                export(table, "a." + name, "true", file);
                softly.assertThat(verdictOn(file, name))
                        .as("%s of %s", format, type.name())
                        .isNotEqualTo("MATCH");
            }
        }
        softly.assertAll();
    }

    /** A file has types of its own, which the law is not about. */
    private String verdictOn(Path files, String table) {
        return inWords(
                rig.run(Map.of("source", "wh:a." + table, "target", files.toString(), "key", "id", "schema", "lenient"))
                        .get(0));
    }

    private static String inWords(Result result) {
        return result.is(Verdict.MATCH)
                ? "MATCH"
                : result.verdict() + " " + result.error() + " "
                        + result.differences().stream()
                                .filter(row -> row.source() != null && row.target() != null)
                                .limit(3)
                                .map(row -> row.source() + " -> " + row.target())
                                .toList();
    }

    static void copyOut(String duckDb, String name, String condition, Path file) {
        Databases.execute(duckDb, "COPY (FROM " + name + " WHERE " + condition + ") TO '" + file + "'");
    }
}
