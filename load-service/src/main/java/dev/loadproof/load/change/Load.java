package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.files.Checksums;
import dev.loadproof.files.load.LocalFiles;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.Ids;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.CatalogRead;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.ledger.LedgerEntry.LoadedFile;
import dev.loadproof.warehouse.load.LoadTransaction;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One load. The table, its rows and its ledger entry change in a single transaction, or not at all. */
public final class Load {
    /** A load that has been committed, now or by an earlier delivery of the same request. */
    public record Done(TableReference table, LedgerEntry entry, Optional<CatalogRead> catalog) {}

    /** Nothing was done, since the table's last load is still being proved. */
    public static final class MustWait extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Where DDL commits, a load is staged without the lock, and another can land in the meantime. */
    private static final int MOST_TRIES = 3;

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
            Ledger ledger = new Ledger(session, target.table());
            Ledger.Start start = Ledger.isIn(target.listing(), target.table())
                    ? ledger.startOf(request.loadId())
                    : Ledger.Start.FIRST;
            change(writer, target, ledger, start, ledger.newWorkTables(), false);
        }
        return statements;
    }

    /** Refuses a request whose id has been committed to the table with other files. */
    public void requireSameAsCommitted() {
        try (Session session = warehouses.get(named.connection()).read()) {
            Ledger.tableWithLedger(session, named)
                    .flatMap(table -> new Ledger(session, table).find(request.loadId()))
                    .ifPresent(first -> Repeats.requireSame(first, request, options));
        }
    }

    public Done run() {
        return run(last -> false);
    }

    /** Throws {@link MustWait} if the table's last load {@code isBeingProved}. */
    public Done run(Predicate<LedgerEntry> isBeingProved) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            Optional<Done> done;
            try {
                done = run(isBeingProved, false);
            } catch (Passage.RowRefused e) {
                done = run(isBeingProved, true);
            }
            if (done.isPresent()) {
                return done.get();
            }
        }
        throw LoadproofException.unavailable(
                "Another load changed " + named + " each time that this one was being staged. Run it again.", null);
    }

    /** Empty if another load came first. */
    private Optional<Done> run(Predicate<LedgerEntry> isBeingProved, boolean seeksRefusals) {
        List<TableReference> unwanted = new ArrayList<>();
        try (Session session = begin()) {
            Writer writer = Writer.of(session);
            LoadTransaction transaction = writer.transaction();
            Instant began = Instant.now();
            Target unlocked = Target.locate(writer, named);
            TableReference table = unlocked.table();
            Ledger ledger = new Ledger(session, table);
            boolean hadLedger = Ledger.isIn(unlocked.listing(), table);
            if (!hadLedger) {
                ledger.create(writer);
            }
            transaction.lockBy(() -> ledger.lock(writer));
            Ledger.Start start = ledger.startOf(request.loadId());
            if (start.earlier().isPresent()) {
                Repeats.requireSame(start.earlier().get(), request, options);
                return Optional.of(new Done(table, start.earlier().get(), Optional.empty()));
            }
            if (start.latest().filter(isBeingProved).isPresent()) {
                throw new MustWait();
            }
            // The load that held the lock may have created or changed the table.
            boolean ddlCommits = transaction.ddlCommits();
            Target located = ddlCommits ? unlocked : Target.locate(writer, named);
            Optional<Relation> present = located.listing().find(named).map(found -> session.describe(found.table()));
            Target target = located.with(present.map(Relation::columns).orElse(List.of()));
            List<TableReference> leftovers = ledger.leftovers(target.listing(), start.latest());
            Ledger.WorkTables work = ledger.newWorkTables();
            if (ddlCommits) {
                unwanted.add(work.proofRows());
            } else {
                leftovers.forEach(writer.tables()::drop);
            }
            LedgerEntry entry = change(writer, target, ledger, start, work, seeksRefusals);
            transaction.resumeAfterDdl();
            if (!ledger.record(entry)) {
                return Optional.empty();
            }
            // A commit that fails may have taken place, and then its proof needs the rows.
            unwanted.clear();
            Optional<String> commit = transaction.commit(() -> {
                ledger.forget(entry);
                unwanted.add(work.proofRows());
            });
            unwanted.addAll(ddlCommits ? leftovers : List.of());
            // Only a proof that is pinned to the commit can do without a fresh description.
            boolean isAsRead = commit.isPresent()
                    && hadLedger
                    && entry.details().columnsAfter().equals(target.columns())
                    && !options.recreate()
                    && options.request().find("structure").isEmpty();
            return Optional.of(new Done(
                    table,
                    commit.map(queryId -> withCommit(ledger, entry, queryId)).orElse(entry),
                    present.filter(relation -> isAsRead)
                            .map(relation -> new CatalogRead(target.listing(), table, relation, began))));
        } finally {
            drop(unwanted);
        }
    }

    /** Where DDL commits, tables are dropped once the load's own transaction has ended. */
    private void drop(List<TableReference> tables) {
        if (!tables.isEmpty()) {
            try (Session session = begin()) {
                tables.forEach(Writer.of(session).tables()::drop);
            } catch (LoadproofException e) {
                // A later load drops them by their age.
            }
        }
    }

    /** The rows are in by now, so a failure here must not be reported as a failed load. */
    private static LedgerEntry withCommit(Ledger ledger, LedgerEntry entry, String queryId) {
        try {
            return ledger.noteCommit(entry, queryId);
        } catch (LoadproofException e) {
            return entry;
        }
    }

    private LedgerEntry change(
            Writer writer,
            Target target,
            Ledger ledger,
            Ledger.Start start,
            Ledger.WorkTables work,
            boolean seeksRefusals) {
        long sequence = start.sequence();
        TableReference table = target.table();
        long rowsInTable = target.exists() ? writer.session().count(writer.nameOf(table)) : 0;
        long rowsBefore = options.fullRefresh() ? 0 : rowsInTable;
        ReadOptions reading = readOptions();
        try (Source source = writer.staging()
                .remoteFiles(writer, request.files(), reading, work.stage(), warehouses.scratch())
                .orElseGet(() -> new LocalFiles(writer, request.files(), reading, warehouses.scratch()))) {
            progress.accept("reading");
            Map<String, String> checksums = source.checksums();
            List<String> fresh = options.skipsKnownFiles() && target.exists()
                    ? unknownAmong(
                            checksums,
                            source,
                            start.latest().isPresent() && rowsBefore > 0 ? ledger.loadedChecksums() : Set.of())
                    : List.copyOf(checksums.keySet());
            KeptSnapshots states = new KeptSnapshots(writer, ledger, target, config);
            long stateBefore = states.before(sequence);
            // Where every file is skipped, one of each is still looked for in the table.
            Passage.Choice choice = new Passage.Choice(
                    source, fresh.isEmpty() ? unknownAmong(checksums, source, Set.of()) : fresh, fresh.isEmpty());
            Widening widening = new Widening(writer, target, rowsInTable, start.latest(), options.structure());
            Guards guards = Guards.of(options.request(), reading.rejects());
            Passage passage = new Passage(writer, options, config, target, rowsInTable, choice, widening, guards, work);
            Passage.Written written = fresh.isEmpty() ? passage.onlyStage() : passage.write(seeksRefusals, progress);
            states.after(sequence);
            TableChange.Outcome outcome = written.outcome();
            List<LoadedFile> files = new ArrayList<>();
            checksums.forEach((path, checksum) -> files.add(written.countsOf(fresh.indexOf(path), path, checksum)));

            long inserted = files.stream().mapToLong(LoadedFile::rowsInserted).sum();
            List<String> warnings = new ArrayList<>(source.notes());
            warnings.addAll(written.warnings());
            long setAside = written.staged().rejected().stream().reduce(0L, Long::sum);
            warnings.addAll(guards.warnings(written.staged(), outcome.deleted()));
            boolean asInFiles = !fresh.isEmpty()
                    && !options.byKey()
                    && written.vacated() == null
                    && setAside == 0
                    && written.warnings().isEmpty()
                    && options.request()
                            .plainMembers(List.of("columns", "column", "clean-names", "records", "timezone"))
                            .isEmpty()
                    && reading.csv().equals(CsvOptions.DETECT)
                    && reading.zone().equals(ZoneOffset.UTC)
                    && fresh.stream().noneMatch(FileRoots::isRemote)
                    && written.isDirect();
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
                            written.columns(),
                            stateBefore,
                            warnings,
                            setAside > 0 ? String.valueOf(reading.rejects()) : null,
                            work.proofRows().table(),
                            written.inferred(),
                            written.vacated()),
                    null,
                    null);
        }
    }

    /** The files whose bytes are neither among those loaded nor those of an earlier file, as if they came one by one. */
    private static List<String> unknownAmong(Map<String, String> checksums, Source source, Set<String> loaded) {
        Checksums known = new Checksums(loaded);
        Map<String, String> earlier = source.earlierChecksums();
        Map<String, String> firstWith = new LinkedHashMap<>();
        checksums.forEach((path, checksum) -> {
            if (!known.contains(checksum) && !known.contains(earlier.getOrDefault(path, ""))) {
                firstWith.putIfAbsent(checksum, path);
            }
        });
        return List.copyOf(firstWith.values());
    }

    private ReadOptions readOptions() {
        TableOptions reading = options.reading(config, named);
        CsvOptions csv = reading.get(TableOption.CSV);
        if ((Boolean.FALSE.equals(csv.header()) || csv.escape() != null)
                && request.files().stream().anyMatch(FileRoots::isRemote)) {
            throw LoadproofException.invalid(
                    "--no-header and --escape apply to local files. For remote ones, name a format with --stage-format.");
        }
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
                csv,
                reading.get(TableOption.TIMEZONE),
                options.expressions(),
                options.deleteWhen(),
                rejects,
                options.records(),
                asked.textOrNull("stage-format"),
                asked.textOrNull("storage-integration"));
    }
}
