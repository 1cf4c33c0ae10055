package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The loopback server's DDL. */
record Definitions(Conversation session) {
    void run(String verb, Cursor cursor) {
        if (verb.equals("CREATE")) {
            create(cursor);
            return;
        }
        cursor.take("FILE");
        String kind = cursor.next().text();
        cursor.take("IF EXISTS");
        List<String> name = cursor.name();
        if (verb.equals("DROP")) {
            if (!Set.of("DATABASE", "STAGE", "FORMAT").contains(kind)) {
                session.execute("DROP " + kind + " IF EXISTS " + Tokens.encode(session.qualified(name)));
                session.governance().forget(session.qualified(name));
                session.account().shapes.forget(session.qualified(name));
            }
            return;
        }
        List<String> table = session.qualified(kind, name);
        Map<String, String> settings = session.account().shapes.of(table).settings();
        if (cursor.take("SET DATA_RETENTION_TIME_IN_DAYS =")) {
            settings.put("retention_time", cursor.next().text());
        } else if (cursor.take("SET CHANGE_TRACKING = TRUE")) {
            settings.put("change_tracking", "ON");
        } else if (cursor.take("CLUSTER BY")) {
            settings.put("cluster_by", "LINEAR" + Tokens.text(List.of(cursor.next())));
        } else if (cursor.take("ADD COLUMN")) {
            List<String> comments = new ArrayList<>();
            session.execute("ALTER TABLE " + Tokens.encode(table) + " ADD COLUMN " + column(table, cursor, comments));
            comments.forEach(session::execute);
            return;
        }
        String column = cursor.take("MODIFY COLUMN") ? cursor.next().text() : "";
        if (cursor.take("UNSET TAG")) {
            session.governance().unset(table, column, cursor.name());
        } else if (cursor.take("SET TAG")) {
            List<String> tag = cursor.name();
            cursor.take("=");
            session.governance().set(table, column, tag, cursor.next().text(), "MANUAL");
        }
    }

    private void create(Cursor cursor) {
        boolean replaces = cursor.take("OR REPLACE");
        boolean isTemporary = cursor.take("TEMPORARY");
        String modifier = cursor.take("TRANSIENT") ? "TRANSIENT " : cursor.take("SECURE") ? "SECURE " : "";
        cursor.take("FILE");
        String kind = cursor.next().text();
        boolean mayExist = cursor.take("IF NOT EXISTS");
        List<String> name = cursor.name();
        List<String> full = session.qualified(name);
        switch (kind) {
            case "DATABASE" -> {
                try {
                    session.account().createDatabase(name.get(0));
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            }
            case "SCHEMA" -> {
                session.execute("CREATE SCHEMA IF NOT EXISTS " + Tokens.encode(session.qualified(kind, name)));
                session.use(name.get(name.size() - 1));
            }
            case "TAG" -> session.governance().define(full);
            case "STAGE", "FORMAT" -> session.account().stages.define(kind, full, cursor.options());
            case "VIEW" -> {
                cursor.take("AS");
                String body = "as " + Tokens.text(cursor.ahead());
                session.account().shapes.define(full, new Shapes.Shape(modifier + kind, body, cursor.ahead()));
                session.execute("CREATE OR REPLACE VIEW " + Tokens.encode(full) + " AS "
                        + new Translation(session).of(cursor.rest()));
            }
            default -> {
                if (!mayExist || session.columnsOf(full).isEmpty()) {
                    Shapes.Shape shape = new Shapes.Shape(modifier + kind, Tokens.text(cursor.ahead()), List.of());
                    session.governance().forget(full);
                    table(full, cursor, replaces, shape);
                    session.account().shapes.define(full, shape);
                }
                if (isTemporary) {
                    session.noteTemporary(full);
                }
            }
        }
    }
    /** Snowflake enforces no key, so a key is only noted, in the table's comment. */
    private void table(List<String> table, Cursor cursor, boolean replaces, Shapes.Shape shape) {
        String create = "CREATE " + (replaces ? "OR REPLACE " : "") + "TABLE " + Tokens.encode(table);
        List<String> after = new ArrayList<>();
        List<String> columns = new ArrayList<>();
        if (cursor.take("CLONE")) {
            List<String> from = session.qualified(cursor.name());
            shape.settings().putAll(session.account().shapes.of(from).settings());
            session.governance().copyTags(from, table);
            session.columnsOf(from)
                    .forEach(column -> columns.add(
                            column(table, new Cursor(Tokens.of('"' + column.get(0) + "\" " + column.get(1))), after)));
            after.add("INSERT INTO " + Tokens.encode(table) + " FROM " + Tokens.encode(from));
        } else {
            for (List<Token> item : Tokens.split(cursor.next().inside())) {
                Cursor definition = new Cursor(item);
                if (definition.take("PRIMARY KEY")) {
                    after.add("COMMENT ON TABLE " + Tokens.encode(table) + " IS "
                            + Tokens.literal(definition.next().inside().stream()
                                    .map(Token::text)
                                    .collect(joining())));
                } else {
                    columns.add(column(table, definition, after));
                }
            }
        }
        session.execute(create + " (" + String.join(", ", columns) + "); " + String.join("; ", after));
        session.account().history.begins(table);
    }

    private static String column(List<String> table, Cursor cursor, List<String> comments) {
        String name = Tokens.encode(cursor.next().text());
        SqlType type = SqlType.read(cursor);
        comments.add(
                "COMMENT ON COLUMN " + Tokens.encode(table) + "." + name + " IS " + Tokens.literal(type.declared()));
        return name + " " + type.inDuckDb()
                + (cursor.take("COLLATE") && cursor.next().text().contains("ci") ? " COLLATE NOCASE" : "")
                + (cursor.take("DEFAULT")
                        ? " DEFAULT " + Tokens.literal(cursor.next().text())
                        : "")
                + (cursor.take("NOT NULL") ? " NOT NULL" : "");
    }
}
