package dev.loadproof.load.table;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.load.Tags;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An operation on a table that takes no files. Each is one transaction, and is answered at once. */
public enum TableOperation {
    CREATE,
    EXISTS,
    COLUMNS,
    ADD_COLUMN,
    COPY_COLUMN,
    DROP,
    TAGS,
    SYNC_TAGS;
    /** A table after an operation.
     *
     * @param statements those that a dry run would have run */
    public record Answer(
            String table, boolean exists, List<Described> columns, Map<String, String> tags, List<String> statements) {}
    /** One of its columns. */
    public record Described(String name, String type, boolean nullable, Map<String, String> tags) {}

    private static final List<String> KEYS =
            List.of("operation", "table", "structure", "types", "from", "to", "dry-run");

    public boolean onlyReads() {
        return this == EXISTS || this == COLUMNS || this == TAGS;
    }

    public static TableOperation in(Setting request) {
        return request.allowOnly(KEYS).required("operation").choice(TableOperation.class);
    }

    public Answer run(Setting request, Warehouses warehouses) {
        TableReference named = TableReference.parseOne(request.required("table").text());
        Warehouse warehouse = warehouses.get(named.connection());
        List<String> statements = new ArrayList<>();
        if (!onlyReads()) {
            try (Session session = warehouse.write()) {
                Writer writer = Writer.of(
                        session, request.find("dry-run").map(Setting::flag).orElse(false) ? statements : null);
                change(writer, Target.of(writer, named), request);
                if (!writer.sql().isDryRun()) {
                    writer.transaction().commit(() -> {});
                }
            }
        }
        try (Session session = warehouse.write()) {
            Writer writer = Writer.of(session);
            Target target = Target.of(writer, named);
            if (this == COLUMNS || this == TAGS) {
                target.listing().require(named);
            }
            Tags tags = target.exists() && (this == TAGS || this == SYNC_TAGS)
                    ? writer.tags().of(target.table())
                    : Tags.NONE;
            List<Described> columns = target.columns().stream()
                    .map(each ->
                            new Described(each.name(), each.type().declared(), each.nullable(), tags.of(each.name())))
                    .toList();
            return new Answer(target.table().toString(), target.exists(), columns, tags.table(), statements);
        }
    }

    private void change(Writer writer, Target target, Setting request) {
        Structure structure = Structure.in(request);
        TableReference table = target.table();
        List<Column> declared = structure.columnsFor(writer);
        if (this != CREATE && this != DROP) {
            target.listing().require(table);
        }
        if ((this == CREATE || this == ADD_COLUMN) && declared.isEmpty()) {
            throw request.error("no column is declared. Give --type NAME=TYPE, or --structure FILE.");
        }
        switch (this) {
            case CREATE -> {
                if (!target.exists()) {
                    target.create(writer, declared, structure.primaryKeyAmong(declared));
                }
                structure.syncTags(writer, table, target.exists() ? target.columns() : declared);
            }
            case ADD_COLUMN ->
                declared.forEach(column -> new Names<>(target.columns(), Column::name)
                        .find(column.name())
                        .ifPresentOrElse(
                                present -> requireSameType(present, column, table),
                                () -> writer.tables().addColumn(table, column)));
            case COPY_COLUMN -> copyColumn(writer, target, request);
            case DROP -> writer.tables().drop(table);
            default -> {
                request.required("structure");
                structure.syncTags(writer, table, target.columns());
            }
        }
    }

    private static void requireSameType(Column present, Column wanted, TableReference table) {
        if (!present.type().equals(wanted.type())) {
            throw LoadproofException.invalid(table + " already has the column \"" + present.name() + "\", as "
                    + present.type() + ". Choose another name.");
        }
    }
    /** The column is added if it is absent. */
    private static void copyColumn(Writer writer, Target target, Setting request) {
        String original = request.required("from").text();
        String name = request.required("to").text();
        Column from = Target.columnAmong(target.columns(), original, "from");
        Optional<Column> present = new Names<>(target.columns(), Column::name).find(name);
        Column to = present.orElseGet(() -> new Column(writer.tables().newName(name), from.type(), true));
        if (writer.session().describe(target.table()).maskedColumns().contains(from.name())) {
            throw LoadproofException.invalid(
                    "\"" + from.name() + "\" of " + target.table()
                            + " has a masking policy, so a copy would hold either the masks or unmasked values. Copy it by hand, and give the copy a policy.");
        }
        String table = writer.nameOf(target.table());
        String value = writer.quote(from.name());
        String converted = writer.staging().convert(value, from.type(), to.type());
        if (present.isEmpty()) {
            writer.tables().addColumn(target.table(), to);
        }
        if (!from.type().equals(to.type())) {
            Domain domain = Domain.of(from.type(), to.type());
            ValueSql sql = writer.values();
            String before = sql.toTextSql(new Operand(value, from.type(), to.type(), domain));
            String after = sql.toTextSql(new Operand(converted, to.type(), from.type(), domain));
            writer.session().stream(
                    "SELECT " + before + ", " + after + " FROM " + table + " WHERE " + before + " <> " + after, row -> {
                        if (!domain.canonical(row.getString(1)).equals(domain.canonical(row.getString(2)))) {
                            throw LoadproofException.invalid("Some values of \"" + from.name() + "\" do not fit "
                                    + to.type() + " unchanged, so nothing was copied in " + target.table()
                                    + ". Copy into a wider column.");
                        }
                    });
        }
        writer.sql().run("UPDATE " + table + " SET " + writer.quote(to.name()) + " = " + converted);
    }
}
