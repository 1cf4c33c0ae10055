package dev.loadproof.load.table;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.PortableTypes;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.load.Tags;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A declared table: its columns, their types and tags, and its own tags.
 *
 * @param isComplete whether these are all the columns, and not only some types */
public record Structure(
        List<Column> columns,
        List<String> primaryKey,
        @Nullable Tags tags,
        boolean isComplete) {
    public static final List<String> KEYS = List.of("structure", "types");
    /** The types are portable ones. */
    public static Structure in(Setting request) {
        Setting structure = request.section("structure").allowOnly("columns", "primary-key", "tags");
        List<String> key = structure.section("primary-key").texts();
        Map<String, Column> columns = new LinkedHashMap<>();
        Map<String, Map<String, String>> columnTags = new LinkedHashMap<>();
        structure.section("columns").members().forEach((name, column) -> {
            boolean isLong = column.plain() instanceof Map;
            Setting type = isLong ? column.allowOnly("type", "nullable", "tags").required("type") : column;
            boolean nullable = !key.contains(name)
                    && (!isLong || column.find("nullable").map(Setting::flag).orElse(true));
            columns.put(Names.fold(name), new Column(name, type.parsedBy(PortableTypes::parse), nullable));
            if (isLong && column.find("tags").isPresent()) {
                columnTags.put(name, textsIn(column.section("tags")));
            }
        });
        boolean isComplete = !columns.isEmpty();
        request.section("types")
                .members()
                .forEach((name, type) ->
                        columns.put(Names.fold(name), new Column(name, type.parsedBy(PortableTypes::parse), true)));
        Tags tags = new Tags(textsIn(structure.section("tags")), columnTags);
        return new Structure(List.copyOf(columns.values()), key, structure.isNull() ? null : tags, isComplete);
    }

    public static Map<String, String> textsIn(Setting mapping) {
        Map<String, String> texts = new LinkedHashMap<>();
        mapping.members().forEach((name, value) -> texts.put(name, value.text()));
        return texts;
    }
    /** The columns as the engine would create them. */
    public List<Column> columnsFor(Writer writer) {
        TableDdl ddl = writer.tables();
        return columns.stream()
                .map(column -> new Column(ddl.newName(column.name()), ddl.typeFor(column.type()), column.nullable()))
                .toList();
    }

    public List<String> primaryKeyAmong(List<Column> actual) {
        return primaryKey.stream().map(name -> spelled(name, actual)).toList();
    }
    /** Does nothing where no structure was declared. */
    public void syncTags(Writer writer, TableReference table, List<Column> actual) {
        if (tags != null) {
            Map<String, Map<String, String>> byColumn = new LinkedHashMap<>();
            tags.columns().forEach((name, values) -> byColumn.put(spelled(name, actual), values));
            writer.tags().sync(table, new Tags(tags.table(), byColumn));
        }
    }

    private static String spelled(String name, List<Column> actual) {
        return Target.columnAmong(actual, name, "The structure").name();
    }
}
