package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The stage that turns planned comparisons into one script. It only reads. */
public record Repairer(Warehouses warehouses, FingerprintSettings settings) {
    private static final int MOST_REFUSALS = 10;

    /**
     * Writes nothing for equal tables, and nothing before every table is known to be repairable.
     *
     * @param warnings those about the whole plan, for the header
     */
    public void write(List<ScanRequest> scans, List<String> warnings, PrintWriter out) {
        Map<ComparisonRef, StageResult> scanned = new ConcurrentHashMap<>();
        new Fingerprinter(warehouses, settings)
                .fingerprint(
                        scans, ref -> false, results -> results.forEach(result -> scanned.put(result.ref(), result)));
        List<TableRepair> tables = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        QueryContext context =
                QueryContext.of(scans.isEmpty() ? "" : scans.get(0).ref().runId());
        try (Session scratch = warehouses.scratch().write(context)) {
            for (int i = 0; i < scans.size(); i++) {
                ScanRequest scan = scans.get(i);
                try {
                    examine(scan, requireNonNull(scanned.get(scan.ref())), i + 1, scratch)
                            .ifPresent(tables::add);
                } catch (LoadproofException e) {
                    String reason = Disclosure.of(scan.spec().options()).reasonOf(e);
                    if (e.isOutage()) {
                        throw LoadproofException.unavailable(reason, null);
                    }
                    refusals.add(reason);
                }
            }
            if (!refusals.isEmpty()) {
                throw LoadproofException.invalid(
                        refusals.stream().limit(MOST_REFUSALS).collect(joining(" "))
                                + (refusals.size() > MOST_REFUSALS
                                        ? " And " + (refusals.size() - MOST_REFUSALS) + " more."
                                        : ""));
            }
            if (!tables.isEmpty()) {
                write(
                        withoutPartitions(tables),
                        new Header(scans.size(), warnings),
                        new KeyCounts(scratch, tables.get(0).target.warehouse(), context),
                        new Script(out));
            }
        }
    }

    private Optional<TableRepair> examine(ScanRequest scan, StageResult scanned, int number, Session scratch) {
        if (scanned instanceof Outcome.Match) {
            return Optional.empty();
        }
        ComparisonSpec spec = scan.spec();
        if (scanned instanceof Outcome.NoProof unread && unread.why() == Outcome.Why.ERROR) {
            throw unread.isOutage()
                    ? LoadproofException.unavailable(unread.reason(), null)
                    : LoadproofException.invalid(unread.reason());
        }
        Refusals.checkSpec(spec);
        QueryContext context =
                new QueryContext(scan.ref().runId(), spec.options().get(TableOption.TIME_LIMIT), () -> false);
        try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
            Refusals.checkReading(comparison);
            TargetTable target = new TargetTable(comparison);
            Edits edits = new Edits(target, number, scratch);
            long rows =
                    scanned instanceof SuspectedMismatch mismatch ? requireNonNullElse(mismatch.sourceRows(), 0L) : 0;
            EditFinder.fill(edits, context, Math.max(rows, scan.estimatedRows() / 2), warehouses.scratch());
            if (edits.isEmpty()) {
                return Optional.empty();
            }
            Refusals.checkColumns(comparison);
            new ValueCheck(edits, target, scratch, context).run();
            Stage stage = QueriedStage.of(edits, context).orElseGet(LiteralStage::new);
            if (stage instanceof LiteralStage
                    && !comparison.disclosure().shows(target.columns.get(0).name())) {
                throw target.refusal(
                        "the script would hold values, and max-differences: 0 forbids showing any. Lift that setting");
            }
            return Optional.of(new TableRepair(edits, stage));
        }
    }

    /** A partition's rows are repaired as its parent's. A row that a table inherits could be written to the wrong one. */
    private static List<TableRepair> withoutPartitions(List<TableRepair> tables) {
        Map<TableReference, TargetTable> parents = new HashMap<>();
        tables.forEach(table ->
                table.target.constraints.descendants().forEach(descendant -> parents.put(descendant, table.target)));
        for (TableRepair table : tables) {
            TargetTable parent = parents.get(table.target.reference);
            if (parent != null && !parent.constraints.isPartitioned()) {
                throw parent.refusal("it includes the rows of " + table.target.reference
                        + ", which differs too. Repair that one first");
            }
        }
        return tables.stream()
                .filter(table -> !parents.containsKey(table.target.reference))
                .toList();
    }

    private static void write(List<TableRepair> tables, Header header, KeyCounts counts, Script script) {
        List<Link> links = Link.among(tables);
        new KeyCheck(tables, links, counts).run();
        List<String> settings;
        try (Session session = counts.warehouse().read()) {
            settings = tables.get(0).target.sql.settings(session);
        }
        header.write(tables, script);
        new ScriptWriter(tables, links, settings, script).write();
    }
}
