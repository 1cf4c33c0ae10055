package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the exports say of a run as a whole. Nothing is escaped yet. */
final class RunWording {
    private static final int TABLES_SHOWN = 10;

    private RunWording() {}

    /** Who checked what, when and under which configuration, by label. */
    static Map<String, String> facts(Run run) {
        Provenance provenance = run.provenance();
        Map<String, String> facts = new LinkedHashMap<>();
        List<Instant> reads =
                run.listedResults().stream().map(Result::readAt).sorted().toList();
        if (!reads.isEmpty()) {
            facts.put(
                    "Tables read",
                    Stream.of(reads.get(0), reads.get(reads.size() - 1))
                            .map(Wording::time)
                            .distinct()
                            .collect(joining(" to ")));
        }
        facts.put("Checked by", provenance.version() == null ? Wording.version() : "Loadproof " + provenance.version());
        if (provenance.configChecksum() != null) {
            facts.put("Configuration", "SHA-256 " + provenance.configChecksum());
        }
        provenance
                .connections()
                .forEach(connection -> facts.merge(
                        "Connection " + connection.name(),
                        Stream.of(
                                        connection.engine() + " " + connection.version(),
                                        labelled("host", connection.host()),
                                        labelled("database", connection.database()),
                                        labelled("user", connection.user()))
                                .filter(Objects::nonNull)
                                .collect(joining(", ")),
                        (first, later) -> first + "; and " + later));
        return facts;
    }

    private static @Nullable String labelled(String label, @Nullable String value) {
        return value == null ? null : label + " " + value;
    }

    /** What a reader must know before trusting the share of matches, and what became of earlier failures. */
    static List<String> caveats(Run run) {
        List<String> lines = new ArrayList<>(followup(run));
        long notChosen = requireNonNullElse(run.provenance().tablesNotChosen(), 0L);
        if (notChosen > 0) {
            lines.add("This run leaves out " + Terminal.counted(notChosen, "other table") + " of the pair.");
        }
        if (isOfKeys(run)) {
            lines.add("Only some keys were checked, which proves nothing of the other rows.");
        }
        addIfAny(lines, "Stale, as the table has had a later load or mismatch", run, Result::stale);
        addIfAny(
                lines,
                "A control total differs",
                run,
                result -> Wording.controlTotalsOf(result).stream().anyMatch(total -> !total.equal()));
        return lines;
    }

    private static void addIfAny(List<String> lines, String label, Run run, Predicate<Result> applies) {
        List<String> tables =
                run.listedResults().stream().filter(applies).map(Result::target).toList();
        if (!tables.isEmpty()) {
            lines.add(line(label, tables));
        }
    }

    private static boolean isOfKeys(Run run) {
        return run.listedResults().stream()
                .anyMatch(result -> result.scope().options().containsKey(TableOptions.KEYS));
    }

    private static List<String> followup(Run run) {
        Followup followup = run.followup();
        if (followup == null) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of(
                line("Tables fixed", followup.fixed()),
                line("Tables still failing", followup.stillFailing()),
                line(
                        "Tables with something new",
                        followup.fresh().stream()
                                .map(failure -> failure.table() + ": " + String.join(" and ", failure.what()))
                                .toList())));
        if (!followup.notChecked().isEmpty()) {
            lines.add(line("Tables not checked again", followup.notChecked()));
        }
        return lines;
    }

    static String line(String label, List<String> tables) {
        return label + ": "
                + (tables.isEmpty()
                        ? "none"
                        : Terminal.number(tables.size()) + " (" + Wording.some(tables, TABLES_SHOWN) + ")");
    }
}
