package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.load.table.Structure;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.io.File;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Which of the files' columns go into which of the table's, and which columns the table needs first. */
final class Layout {
    private final Writer writer;
    private final LoadOptions options;
    private final Target target;
    private final boolean isNew;
    private final List<Column> columns;
    private final Map<String, Column> destinations = new LinkedHashMap<>();
    private final Map<Metadata, Column> metadata = new EnumMap<>(Metadata.class);
    private final Map<Column, String> generated = new LinkedHashMap<>();
    private final List<Column> inferred = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    Layout(Writer writer, LoadOptions options, Target target, Source source, List<String> paths) {
        this.writer = writer;
        this.options = options;
        this.target = target;
        isNew = !target.exists() || options.recreate();
        columns = new ArrayList<>(isNew ? List.of() : target.columns());
        Structure structure = options.structure();
        List<Column> declared = structure.columnsFor(writer);
        source.pairWith(isNew && structure.isComplete() ? declared : columns, options.caseSensitive());
        List<String> names = chosenAmong(source.names());
        boolean mayGrow = isNew || options.merges();
        if (structure.isComplete()) {
            declared.stream()
                    .filter(column -> find(columns, column.name()).isEmpty())
                    .forEach(columns::add);
        } else {
            declared.stream()
                    .filter(column ->
                            names.stream().noneMatch(name -> cleaned(name).equalsIgnoreCase(column.name())))
                    .findFirst()
                    .ifPresent(column -> Target.columnAmong(columns, column.name(), "--type"));
        }
        List<String> absent = names.stream()
                .filter(name -> find(columns, cleaned(name)).isEmpty())
                .toList();
        absent.forEach(name -> refuseCut(name, names));
        if (mayGrow && !structure.isComplete()) {
            add(absent, declared, source);
        } else if (!absent.isEmpty()) {
            leaveOut(absent);
        }
        names.forEach(name -> find(columns, cleaned(name)).ifPresent(column -> {
            if (destinations.containsValue(column)) {
                throw LoadproofException.invalid("Two of the files' columns would go into \"" + column.name()
                        + "\". Rename one, or choose with --columns.");
            }
            destinations.put(name, column);
        }));
        for (String path : paths) {
            List<String> own = source.namesIn(path);
            String file = new File(path).getName();
            if (own.isEmpty()) {
                throw LoadproofException.invalid(file + " is empty, so it has no columns to load. Check the export.");
            }
            if (own.stream().noneMatch(destinations::containsKey)) {
                throw LoadproofException.invalid("None of the columns of " + file + " is a column of " + target.table()
                        + ". Check the header and the separator, or pass --clean-names.");
            }
        }
        options.metadata().forEach(this::addMetadata);
        if (!isNew) {
            Map<String, String> expressions =
                    writer.staging().rulesOf(target.table()).generated();
            loaded().stream()
                    .filter(column -> expressions.containsKey(column.name()))
                    .forEach(column -> generated.put(column, expressions.get(column.name())));
        }
    }

    private List<String> chosenAmong(List<String> names) {
        if (options.columns().isEmpty()) {
            return names;
        }
        Names<String> known = new Names<>(names, this::cleaned);
        return Stream.concat(options.columns().stream(), options.expressions().keySet().stream())
                .map(name -> known.find(cleaned(name))
                        .orElseThrow(() -> LoadproofException.invalid(
                                "--columns names \"" + name + "\", which the files lack." + known.suggestionFor(name))))
                .distinct()
                .toList();
    }

    private String cleaned(String name) {
        return options.cleanNames() ? name.replaceAll("[^\\p{L}\\p{N}_]", "_") : name;
    }

    private Optional<Column> find(List<Column> among, String name) {
        return options.caseSensitive()
                ? among.stream().filter(column -> column.name().equals(name)).findFirst()
                : new Names<>(among, Column::name).find(name);
    }

    private void add(List<String> names, List<Column> declared, Source source) {
        Function<String, Optional<Column>> declaration =
                name -> new Names<>(declared, Column::name).find(cleaned(name));
        List<String> undeclared =
                names.stream().filter(name -> declaration.apply(name).isEmpty()).toList();
        List<ColumnType> types = undeclared.isEmpty() ? List.of() : source.typesToCreate(undeclared);
        for (String name : names) {
            Column column = new Column(
                    options.caseSensitive() ? cleaned(name) : writer.tables().newName(cleaned(name)),
                    declaration.apply(name).map(Column::type).orElseGet(() -> types.get(undeclared.indexOf(name))),
                    true);
            columns.add(column);
            if (undeclared.contains(name)) {
                inferred.add(column);
            }
        }
    }
    /** The engine may have cut the same name short when the table was made. */
    private void refuseCut(String name, List<String> names) {
        String stored = writer.tables().storedName(cleaned(name));
        if (!stored.equals(cleaned(name))
                && find(columns, stored).isPresent()
                && names.stream().noneMatch(stored::equalsIgnoreCase)) {
            throw LoadproofException.invalid("The files' column \"" + name + "\" is longer than a name can be in "
                    + target.table() + ", which has it as \"" + stored
                    + "\". Shorten it in the files, or load it with --column '" + stored + "=\"" + name + "\"'.");
        }
    }

    /** A column that the user asked for by name must not be dropped quietly. */
    private void leaveOut(List<String> names) {
        names.stream()
                .filter(name ->
                        !options.columns().isEmpty() || options.expressions().containsKey(name))
                .findFirst()
                .ifPresent(name -> Target.columnAmong(columns, cleaned(name), "The load"));
        warnings.add("The table lacks these columns of the files, so they were not loaded: " + String.join(", ", names)
                + ". Add them with load add-column, or use load merge.");
    }

    private void addMetadata(Metadata kind, String name) {
        Column column = new Names<>(columns, Column::name)
                .find(name)
                .orElseGet(() -> new Column(writer.tables().newName(name), kind.type(writer), true));
        if (destinations.containsValue(column)) {
            throw LoadproofException.invalid("The files have a column \"" + name
                    + "\" of their own. Give the metadata another name with --metadata-column.");
        }
        if (!columns.contains(column)) {
            columns.add(column);
        }
        metadata.put(kind, column);
    }
    /** Puts other columns in the place of some that the table has. */
    void replace(UnaryOperator<Column> replacement) {
        columns.replaceAll(replacement);
        destinations.replaceAll((name, column) -> replacement.apply(column));
    }

    /** The columns that an existing table gets. */
    private List<Column> added() {
        return isNew ? List.of() : columns.subList(target.columns().size(), columns.size());
    }

    /** Makes the table ready, tags included, before any row lands. A table that is recreated waits for its rows. */
    void prepareTable() {
        if (!target.exists()) {
            target.create(writer, columns, primaryKey());
        }
        added().forEach(column -> writer.tables().addColumn(target.table(), column));
        if (!replacesTable()) {
            syncTags(target.table());
        }
    }

    boolean replacesTable() {
        return isNew && target.exists();
    }

    void syncTags(TableReference table) {
        options.structure().syncTags(writer, table, columns);
    }

    List<String> primaryKey() {
        return options.structure().primaryKeyAmong(columns);
    }
    /** Every column that the table has once it is prepared. */
    List<Column> columns() {
        return columns;
    }
    /** The table's column for each of the files' columns that is loaded. */
    Map<String, Column> destinations() {
        return destinations;
    }

    List<Column> loaded() {
        return List.copyOf(destinations.values());
    }

    Map<Metadata, Column> metadata() {
        return metadata;
    }
    /** The loaded columns, then those of metadata. */
    List<Column> filled() {
        return Stream.concat(destinations.values().stream(), metadata.values().stream())
                .toList();
    }

    /** The filled columns, but for those that the table computes. */
    List<Column> written() {
        return filled().stream()
                .filter(column -> !generated.containsKey(column))
                .toList();
    }

    /** The loaded columns that the table computes, with their expressions. The files' values must agree with those. */
    Map<Column, String> generated() {
        return generated;
    }

    boolean isNew() {
        return isNew;
    }

    /** Whether the load creates the column, in a type that its files' values suggest. */
    boolean isInferred(Column column) {
        return inferred.contains(column);
    }

    List<Column> filledNamed(List<String> names, String option) {
        return names.stream()
                .map(name -> Target.columnAmong(filled(), cleaned(name), option))
                .toList();
    }

    List<String> warnings() {
        return warnings;
    }

    Optional<String> noteOnAdded() {
        return added().isEmpty()
                ? Optional.empty()
                : Optional.of(added().stream()
                        .map(column -> "\"" + column.name() + "\" " + column.type())
                        .collect(joining(", ", "The load added these columns to the table: ", ".")));
    }
}
