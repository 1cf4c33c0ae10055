package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.files.load.LocalFiles;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.Ids;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.ledger.LedgerEntry.LoadedFile;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One load. The table, its rows and its ledger entry change in a single transaction, or not at all. */
public final class Load {
    /** A load that has been committed, now or by an earlier delivery of the same request. */
    public record Done(TableReference table, LedgerEntry entry) {}

    private final LoadRequest request;
    private final LoadOptions options;
    private final Config config;
    private final Warehouses warehouses;
    private final FileRoots roots;
    private final Consumer<String> progress;
    private final TableReference named;

    public Load(LoadRequest request, Config config, Warehouses warehouses, FileRoots roots, Consumer<String> progress) {
        this.request = request;
        this.config = config;
        this.warehouses = warehouses;
        this.roots = roots;
        this.progress = progress;
        options = LoadOptions.in(Setting.ofRequest(request.options()), request.merges());
        named = TableReference.parseOne(request.table());
    }

    private Session begin() {
        return warehouses
                .get(named.connection())
                .write(QueryContext.of(Ids.runOfLoad(request.loadId(), request.table())));
    }
    /** The statements that the load would run. The files are read and checked, and nothing is changed. */
    public List<String> plan() {
        List<String> statements = new ArrayList<>();
        try (Session session = begin()) {
            Writer writer = Writer.of(session, statements);
            Target target = Target.of(writer, named);
            change(writer, target, new Ledger(session, target.table()), Ledger.isIn(target.listing(), target.table()));
        }
        return statements;
    }

    public Done run() {
        TableReference table;
        Optional<String> commit;
        LedgerEntry entry;
        try (Session session = begin()) {
            Writer writer = Writer.of(session);
            Target unlocked = Target.of(writer, named);
            table = unlocked.table();
            Ledger ledger = new Ledger(session, table);
            if (!Ledger.isIn(unlocked.listing(), table)) {
                ledger.create(writer);
            }
            writer.transaction().resumeAfterDdl();
            ledger.lock(writer);
            Optional<LedgerEntry> earlier = ledger.find(request.loadId());
            if (earlier.isPresent()) {
                return new Done(table, earlier.get());
            }
            // The load that held the lock may have created or changed the table.
            entry = change(writer, Target.of(writer, named), ledger, true);
            ledger.record(entry);
            commit = writer.transaction().commit();
        }
        return commit.isEmpty() ? new Done(table, entry) : withCommit(table, entry, commit.get());
    }
    /** The rows are in by now, so a failure here must not be reported as a failed load. */
    private Done withCommit(TableReference table, LedgerEntry entry, String queryId) {
        try (Session session = begin()) {
            Ledger ledger = new Ledger(session, table);
            ledger.noteCommit(entry.sequence(), queryId);
            LedgerEntry noted = ledger.find(entry.loadId()).orElseThrow();
            session.commit();
            return new Done(table, noted);
        } catch (LoadproofException e) {
            return new Done(table, entry);
        }
    }

    private LedgerEntry change(Writer writer, Target target, Ledger ledger, boolean hasLedger) {
        long last = hasLedger ? ledger.lastSequence() : 0;
        long sequence = last + 1;
        TableReference table = target.table();
        writer.transaction().relockBy(() -> {
            ledger.lock(writer);
            if (ledger.lastSequence() != last) {
                throw LoadproofException.unavailable(
                        "Another load changed " + table + " while this one was being staged. Run it again.", null);
            }
        });
        long rowsInTable = target.exists() ? writer.session().count(writer.nameOf(table)) : 0;
        long rowsBefore = options.fullRefresh() ? 0 : rowsInTable;
        ReadOptions reading = readOptions();
        try (Source source = writer.staging()
                .remoteFiles(writer, request.files(), reading, ledger.stage(sequence), warehouses.scratch())
                .orElseGet(() -> new LocalFiles(writer, request.files(), reading, warehouses.scratch()))) {
            progress.accept("reading");
            Map<String, String> checksums = source.checksums();
            Set<String> known =
                    !hasLedger || rowsBefore == 0 || options.force() || options.merges() || options.records() != null
                            ? Set.of()
                            : ledger.loadedChecksums();
            List<String> fresh = checksums.keySet().stream()
                    .filter(path -> !known.contains(checksums.get(path)))
                    .toList();
            KeptSnapshots states = new KeptSnapshots(writer, ledger, target, config);
            long stateBefore = states.before(sequence);
            ledger.leftovers(target.listing()).forEach(writer.tables()::drop);
            Written written = fresh.isEmpty()
                    ? nothing(writer, target, ledger.proofRows(sequence))
                    : write(writer, target, source, fresh, ledger, sequence, rowsInTable);
            states.after(sequence);
            TableChange.Outcome outcome = written.outcome;
            List<LoadedFile> files = new ArrayList<>();
            checksums.forEach((path, checksum) -> files.add(written.countsOf(fresh.indexOf(path), path, checksum)));
            long rejected = files.stream().mapToLong(LoadedFile::rowsRejected).sum();
            long inserted = files.stream().mapToLong(LoadedFile::rowsInserted).sum();
            List<String> warnings = new ArrayList<>(source.notes());
            warnings.addAll(written.warnings);
            if (rejected > 0) {
                warnings.add(rejected + " bad rows were set aside in " + reading.rejects()
                        + ", and are not part of the proof.");
            }
            boolean asInFiles = !fresh.isEmpty()
                    && !options.byKey()
                    && rejected == 0
                    && written.warnings.isEmpty()
                    && options.request()
                            .plainMembers(List.of("columns", "column", "clean-names", "records"))
                            .isEmpty()
                    && options.csv().equals(CsvOptions.DETECT)
                    && fresh.stream().noneMatch(FileRoots::isRemote)
                    && written.provable;
            return new LedgerEntry(
                    request.loadId(),
                    sequence,
                    options.mode(),
                    request.batchId(),
                    Instant.now().truncatedTo(ChronoUnit.MILLIS),
                    rowsBefore,
                    rowsInTable + inserted - outcome.deleted(),
                    files,
                    new LedgerEntry.Details(
                            outcome.deleted(),
                            outcome.rowsToProve(),
                            asInFiles,
                            outcome.partitions(),
                            target.columns(),
                            written.columns,
                            stateBefore,
                            warnings,
                            rejected > 0 ? String.valueOf(reading.rejects()) : null),
                    null,
                    null);
        }
    }

    private record Written(
            Source.Staged staged,
            TableChange.Outcome outcome,
            List<Column> columns,
            List<String> warnings,
            boolean provable) {

        /** {@code file} is its place among those that were read, or -1 if it was skipped. */
        LoadedFile countsOf(int file, String path, String checksum) {
            if (file < 0) {
                return new LoadedFile(path, checksum, true, 0, 0, 0, 0, 0);
            }
            long parsed = staged.parsed().get(file);
            long rejected = staged.rejected().get(file);
            long inserted = outcome.inserted().get(file);
            long updated = outcome.updated().get(file);
            long skipped = parsed - rejected - inserted - updated;
            return new LoadedFile(path, checksum, false, parsed, inserted, updated, skipped, rejected);
        }
    }

    private static Written nothing(Writer writer, Target target, TableReference kept) {
        writer.tables().create(kept, target.columns(), List.of());
        writer.transaction().resumeAfterDdl();
        TableChange.Outcome unchanged = new TableChange.Outcome(List.of(), List.of(), 0, 0, null);
        return new Written(
                new Source.Staged(List.of(), List.of(), List.of()), unchanged, target.columns(), List.of(), true);
    }

    private Written write(
            Writer writer,
            Target target,
            Source source,
            List<String> paths,
            Ledger ledger,
            long sequence,
            long rowsInTable) {
        source.choose(paths);
        Layout layout = new Layout(writer, options, target, source, paths);
        layout.filledNamed(options.key(), "--key");
        layout.filledNamed(options.orderBy(), "--order-by");
        // Rows that need no choosing and no parsing by the engine are staged where the proof will read them.
        boolean isDirect = !options.byKey() && layout.loaded().stream().allMatch(StagedRows::needsNoParsing);
        TableReference kept = ledger.proofRows(sequence);
        TableReference stage = isDirect ? kept : ledger.stage(sequence);
        progress.accept("staging");
        boolean numbered = options.byKey() || !options.metadata().isEmpty();
        Source.Staged staged = source.stage(stage, layout.destinations(), numbered);
        layout.prepareTable();
        writer.transaction().resumeAfterDdl();
        progress.accept("writing");
        TableChange change = new TableChange(writer, options, layout, target.table(), config);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        StagedRows rows = new StagedRows(writer, layout, stage, staged.columns(), paths, now);
        TableChange.Outcome outcome = change.apply(rows, staged, kept, rowsInTable);
        // Where DDL would commit half a load, the stage is a temporary table and goes with the session.
        if (!isDirect && !writer.transaction().ddlCommits()) {
            writer.tables().drop(stage);
        }
        progress.accept("committing");
        return new Written(staged, outcome, layout.columns(), layout.warnings(), isDirect);
    }

    private ReadOptions readOptions() {
        Setting asked = options.request();
        Path rejects = !options.setsAside()
                ? null
                : asked.find("rejects")
                        .map(file -> FileRoots.pathOf(file.text()))
                        .orElseGet(() -> Path.of("_loadproof-rejects-"
                                        + Ids.runOfLoad(request.loadId(), request.table()) + ".csv")
                                .toAbsolutePath());
        return new ReadOptions(
                roots,
                options.csv(),
                options.expressions(),
                rejects,
                options.records(),
                asked.textOrNull("stage-format"),
                asked.textOrNull("storage-integration"));
    }
}
