package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.ledger.LedgerEntry.LoadedFile;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Kind;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way of some files' rows through the stage into the table, within a load's transaction. */
final class Passage {
    /** The table refused some row, and the transaction is lost. Another try can look for that row first. */
    static final class RowRefused extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * @param deletes how many rows of each file deleted their key
     * @param inferred those of the columns whose types a load has inferred
     * @param isDirect whether the proof's rows are the stage itself
     */
    record Written(
            Source.Staged staged,
            TableChange.Outcome outcome,
            List<Long> deletes,
            LedgerEntry.@Nullable Vacated vacated,
            List<Column> columns,
            List<Column> inferred,
            List<String> warnings,
            boolean isDirect) {
        /** {@code file} is its place among those that were loaded, or -1 if it was skipped. */
        LoadedFile countsOf(int file, String path, String checksum) {
            if (file < 0) {
                return new LoadedFile(path, checksum, true, 0, 0, 0, 0, 0);
            }
            long parsed = staged.parsed().get(file);
            long rejected = staged.rejected().get(file);
            long inserted = outcome.inserted().get(file);
            long updated = outcome.updated().get(file);
            long skipped = parsed - rejected - inserted - updated - deletes.get(file);
            return new LoadedFile(path, checksum, false, parsed, inserted, updated, skipped, rejected);
        }
    }

    /** The files to stage, and whether the table has had them all before. */
    record Choice(Source source, List<String> paths, boolean areKnown) {}

    private final Writer writer;
    private final LoadOptions options;
    private final Target target;
    private final Source source;
    private final List<String> paths;
    private final TableRules rules;
    private final Layout layout;
    private final Widening widening;
    private final Guards guards;
    private final MixedColumns mixed;
    private final TableChange change;
    private final Ledger.WorkTables work;
    private final List<String> warnings;
    private final TableReference kept;
    private final TableReference stage;
    private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    Passage(
            Writer writer,
            LoadOptions options,
            Config config,
            Target target,
            long rowsInTable,
            Choice files,
            Widening widening,
            Guards guards,
            Ledger.WorkTables work) {
        this.writer = writer;
        this.options = options;
        this.target = target;
        this.widening = widening;
        this.guards = guards;
        source = files.source;
        paths = files.paths;
        source.choose(paths);
        rules = writer.staging().rulesOf(target.table());
        layout = new Layout(writer, options, target, source, paths);
        if (!files.areKnown) {
            widening.plan(source, layout);
        }
        mixed = new MixedColumns(writer, layout, source, paths);
        change = new TableChange(writer, options, layout, target.table(), config, rowsInTable);
        NewestRows newest = change.newest();
        mixed.refuseLacking(
                column -> newest.key().contains(column) || newest.orderBy().contains(column),
                "its rows cannot be told apart");
        warnings = new ArrayList<>(layout.warnings());
        this.work = work;
        kept = work.proofRows();
        // Rows that need no choosing and no parsing by the engine are staged where the proof will read them.
        stage = !options.byKey() && layout.loaded().stream().allMatch(StagedRows::needsNoParsing) ? kept : work.stage();
    }

    /** Stages files that the table has had before, so that the proof can look for their rows, and changes nothing. */
    Written onlyStage() {
        Source.Staged staged = stage(isNumbered(false));
        StagedRows rows = rowsOf(staged);
        change.choose(rows, kept, isNumbered(false), mixed);
        layout.destinations().forEach((name, column) -> {
            if (options.isVolatile(name)) {
                writer.sql().run("ALTER TABLE " + writer.nameOf(kept) + " DROP COLUMN " + writer.quote(column.name()));
            }
        });
        dropStage();
        TableChange.Outcome unchanged =
                new TableChange.Outcome(List.of(), List.of(), 0, writer.sql().count(writer.nameOf(kept)), null);
        return new Written(staged, unchanged, List.of(), null, target.columns(), widening.inferred(), warnings, false);
    }

    /** @param seeksRefusals whether to look for rows that the table would refuse, which takes far longer than writing them */
    Written write(boolean seeksRefusals, Consumer<String> progress) {
        if (!layout.isNew()) {
            mixed.refuseLacking(
                    column -> rules.defaulted().contains(column.name()),
                    "its rows would get NULL in place of the default");
        }
        boolean seeks = (seeksRefusals || !layout.generated().isEmpty())
                && !writer.sql().isDryRun();
        boolean numbered = isNumbered(seeks);
        progress.accept("staging");
        Source.Staged staged = stage(numbered);
        StagedRows rows = rowsOf(staged);
        new Misorders(writer, change.newest(), rows).refuseBlank(layout::isInferred);
        Removal removal = new Removal(change, paths);
        removal.warningOn(rows).ifPresent(warnings::add);
        widening.apply();
        layout.prepareTable();
        widening.warning().ifPresent(warnings::add);
        layout.noteOnAdded().ifPresent(warnings::add);
        progress.accept("writing");
        Supplier<List<String>> otherTables = writer.sql().isDryRun() ? List::of : rules.watchOtherTables();
        rows = change.choose(rows, kept, numbered, mixed);
        writer.transaction().resumeAfterDdl();
        removal.makeRoomFor(rows);
        while (seeks && setsAside(rows, seeksRefusals)) {
            staged = stage(true);
            rows = change.choose(rowsOf(staged), kept, true, mixed);
            removal.makeRoomFor(rows);
        }
        try {
            TableChange.Outcome outcome = removal.addedTo(change.apply(rows, staged.good()));
            sideEffectsOn(otherTables.get()).ifPresent(warnings::add);
            dropStage();
            progress.accept("committing");
            return new Written(
                    staged,
                    outcome,
                    removal.deletesByFile(),
                    removal.vacated(),
                    layout.columns(),
                    widening.inferredAfter(layout),
                    warnings,
                    stage.equals(kept));
        } catch (LoadproofException e) {
            throw !seeksRefusals && rules.refusedARow(e) ? new RowRefused() : e;
        }
    }

    private Source.Staged stage(boolean numbered) {
        boolean isRemote = FileRoots.isRemote(paths.get(0));
        if (isRemote
                && !options.reading(change.config(), target.table())
                        .get(TableOption.TIMEZONE)
                        .equals(ZoneOffset.UTC)
                && layout.loaded().stream().anyMatch(column -> column.type().kind() == Kind.ZONED_TIMESTAMP)) {
            throw LoadproofException.invalid(
                    "The warehouse reads the zoneless times of remote files in UTC. Pass --timezone UTC, and convert such times with --column.");
        }
        Source.Staged staged = source.stage(stage, layout.destinations(), numbered);
        if (!(isRemote && writer.sql().isDryRun())) {
            guards.require(staged);
        }
        if (isRemote && !writer.sql().isDryRun()) {
            warnings.add(new SecondRead(writer, source, layout.destinations(), options)
                    .requireEqual(stage, work.stage().sibling(work.stage().table() + "_AGAIN")));
        }
        return staged;
    }

    private boolean isNumbered(boolean seeksRefusals) {
        return seeksRefusals
                || options.byKey()
                || options.replaceWhere() != null
                || !options.metadata().isEmpty();
    }

    private StagedRows rowsOf(Source.Staged staged) {

        return new StagedRows(writer, layout, stage, staged.columns(), paths, now, null);
    }

    /** Without the refused rows, others may be their keys' newest, so the files have to be staged again. */
    private boolean setsAside(StagedRows rows, boolean seeksRefusals) {
        int most = options.setsAside() ? Refusal.MOST + 1 : 1;
        List<Refusal> refused = change.miscomputed(rows, most);
        if (refused.isEmpty() && seeksRefusals) {
            refused = change.refusedAmong(rows, rules, most);
        }
        if (!refused.isEmpty()) {
            source.refuse(refused);
            Stream.of(stage, kept).forEach(writer.tables()::drop);
        }
        return !refused.isEmpty();
    }

    private Optional<String> sideEffectsOn(List<String> tables) {
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        String others = String.join(", ", tables) + ", through a foreign key, a trigger, a rule or inheritance.";
        if (!options.allowsSideEffects()) {
            throw LoadproofException.invalid("This load would also change " + others
                    + " If that is meant, pass --allow-side-effects; a plain merge deletes no rows.");
        }
        return Optional.of("The load also changed " + others + " That is not part of the proof.");
    }

    /** Where DDL would commit half a load, the stage is a temporary table and goes with the session. */
    private void dropStage() {
        if (!stage.equals(kept) && !writer.transaction().ddlCommits()) {
            writer.tables().drop(stage);
        }
    }
}
