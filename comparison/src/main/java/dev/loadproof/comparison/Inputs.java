package dev.loadproof.comparison;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.FileTable;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.option.UserSql;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import dev.loadproof.warehouse.types.Column;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the two sides of a comparison: tables at their pinned points, files facing their counterparts, filtered and selected. */
public final class Inputs implements AutoCloseable {
    private final ComparisonSpec spec;
    private final TableOptions options;
    private final Warehouses warehouses;
    private final BiFunction<Warehouse, TableReference, Relation> tables;
    private final List<FileTable> files = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private int pinnedSides;
    private boolean selectsElsewhere;
    private List<LedgerEntry> loads = List.of();

    Inputs(ComparisonSpec spec, Warehouses warehouses, BiFunction<Warehouse, TableReference, Relation> tables) {
        this.spec = spec;
        this.options = spec.options();
        this.warehouses = warehouses;
        this.tables = tables;
    }

    List<Side> open() {
        List<Relation> relations = relations();
        files.forEach(file -> warnings.addAll(file.notes()));
        if (spec.pins().lost()) {
            warnings.add("Time travel could not reach the point of the load, so the tables were read as they are now.");
        }
        return List.of(side(Role.SOURCE, relations.get(0)), side(Role.TARGET, relations.get(1)));
    }

    Optional<Charset> assumedEncoding() {
        return files.stream().flatMap(file -> file.assumedEncoding().stream()).findFirst();
    }

    private List<Relation> relations() {
        Optional<Relation> source = stagedRows().or(() -> table(Role.SOURCE));
        Optional<Relation> target = table(Role.TARGET);
        Map<String, String> renames = options.get(TableOption.RENAME);
        if (source.isPresent() && target.isPresent()) {
            return List.of(source.get(), target.get());
        }
        // Files are read by the DuckDB that holds the other side, so that no row has to leave it.
        Warehouse reader = source.or(() -> target)
                .map(Relation::warehouse)
                .filter(warehouse -> warehouse.engine().readsLocalFiles())
                .orElseGet(warehouses::scratch);
        if (target.isPresent()) {
            return List.of(files(Role.SOURCE, reader).facing(target.get().columns(), renames), target.get());
        }
        if (source.isPresent()) {
            Map<String, String> reversed = new HashMap<>();
            renames.forEach((from, to) -> reversed.put(to, from));
            return List.of(
                    source.get(), files(Role.TARGET, reader).facing(source.get().columns(), reversed));
        }
        return FileTable.facingEachOther(files(Role.SOURCE, reader), files(Role.TARGET, reader), renames);
    }

    private Optional<Relation> table(Role role) {
        if (!(spec.side(role) instanceof TableReference table)) {
            return Optional.empty();
        }
        Warehouse warehouse = warehouses.get(table.connection(), spec.role());
        Relation present = tables.apply(warehouse, table);
        if (table.at() != null) {
            try (Session session = warehouse.read()) {
                pinnedSides++;
                return Optional.of(new TableSnapshots(session, table).at(table.at(), present));
            }
        }
        Optional<TimeTravel> travel = warehouse.engine().timeTravel();
        Optional<Pin> pin = spec.pins().of(role);
        if (travel.isEmpty() || pin.isEmpty()) {
            return Optional.of(present);
        }
        Optional<Relation> past = travel.get().at(present, pin.get());
        if (past.isPresent()) {
            pinnedSides++;
        } else {
            warnings.add(table + " has no time travel, so it was read as it is now.");
        }
        return Optional.of(past.orElse(present));
    }

    private FileTable files(Role role, Warehouse reader) {
        try (Session session = reader.read()) {
            files.add(FileTable.open(
                    session,
                    ((FileReference) spec.side(role))
                            .paths().stream().map(FileRoots::pathOf).toList(),
                    options.get(TableOption.CSV)));
            return files.get(files.size() - 1);
        }
    }
    /** The filter comes first, so that it can name columns that a select leaves out. */
    private Side side(Role role, Relation relation) {
        Side filtered = new Side(role, relation, filterOn(role), options.get(TableOption.TIMEZONE));
        String given = role.of(options.get(TableOption.SELECT));
        if (given == null) {
            return filtered;
        }
        UserSql select = UserSql.ofSelect(given);
        String query = select.on(filtered.unnamedRows());
        if (!select.readsTheTable()) {
            requireDistinctQuery(role, select);
            selectsElsewhere = true;
        }
        List<Column> columns;
        try (Session session = relation.warehouse().read()) {
            columns = session.describeQuery(query);
        }
        Set<String> names = columns.stream().map(Column::name).collect(Collectors.toSet());
        if (names.size() < columns.size()) {
            throw LoadproofException.invalid(
                    "The select of " + spec.side(role) + " gives two columns one name. Give each its own with AS.");
        }
        Relation selected = new Relation(
                relation.warehouse(),
                "(" + query + "\n)",
                columns,
                relation.primaryKey(),
                relation.origin() == Relation.Origin.INFERRED ? Relation.Origin.INFERRED : Relation.Origin.TYPED,
                relation.maskedColumns().isEmpty() ? Set.of() : names,
                relation.unseen());
        return new Side(role, selected, select.readsTheTable() ? null : filtered.filter(), filtered.zone());
    }
    /** A query that names its own table would compare that table with itself, or stand in for every table of a sweep. */
    private void requireDistinctQuery(Role role, UserSql select) {
        boolean oneDatabase = spec.tables().stream()
                        .map(table -> Names.fold(table.connection()))
                        .distinct()
                        .count()
                < 2;
        if (role.of(options.own(TableOption.SELECT)) == null
                || (oneDatabase && select.text().equals(role.other().of(options.get(TableOption.SELECT))))) {
            throw LoadproofException.invalid(
                    "The select of " + spec.side(role)
                            + " does not read that table. Write {table} where its name belongs, or give one table a query for each side.");
        }
    }

    private @Nullable String filterOn(Role role) {
        List<String> conditions = Stream.concat(
                        Stream.ofNullable(role.of(options.get(TableOption.WHERE))),
                        options.get(role == Role.SOURCE ? TableOption.SOURCE_WHERE : TableOption.TARGET_WHERE).stream())
                .toList();
        return conditions.isEmpty()
                ? null
                : conditions.size() == 1
                        ? conditions.get(0)
                        : conditions.stream().collect(joining("\n) AND (", "(", "\n)"));
    }
    /** Both sides' filters, in words. */
    @Nullable
    String filter() {
        String source = filterOn(Role.SOURCE);
        String target = filterOn(Role.TARGET);
        return Objects.equals(source, target)
                ? source
                : "source: " + requireNonNullElse(source, "all rows") + "; target: "
                        + requireNonNullElse(target, "all rows");
    }
    /** Whether every table is read at a fixed point, which later loads cannot change. */
    public boolean arePinned() {
        return !selectsElsewhere
                && pinnedSides > 0
                && pinnedSides == spec.tables().size();
    }

    List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() {
        files.forEach(FileTable::close);
    }

    private Optional<Relation> stagedRows() {
        Optional<LoadProof.Evidence> evidence = LoadProof.evidenceFor(spec, warehouses);
        evidence.ifPresent(found -> warnings.addAll(found.warnings()));
        loads = evidence.map(LoadProof.Evidence::loads).orElse(List.of());
        return evidence.map(LoadProof.Evidence::rows);
    }
    /** Whether the source is what a load staged, and not its files. */
    boolean readsStage() {
        return !loads.isEmpty();
    }

    /** If it {@link #readsStage}: that load and the later ones, as they were when the sides were opened. */
    List<LedgerEntry> loads() {
        return loads;
    }
}
