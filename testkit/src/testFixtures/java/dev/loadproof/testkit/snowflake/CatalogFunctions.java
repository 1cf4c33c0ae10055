package dev.loadproof.testkit.snowflake;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.util.List;
import java.util.stream.Stream;

/** The loopback server's functions that tell about objects, each as reticent as it is documented to be. */
record CatalogFunctions(Conversation session) {

    String ddl(String type, String written) {
        List<String> name = nameOf(type, written);
        String clauses = session.governance().clausesOf(name);
        if (type.equals("SCHEMA")) {
            return "create or replace schema S;" + clauses.replace(" WITH TAG", " alter schema S set tag") + ";";
        }
        Shapes.Shape shape = session.account().shapes.disclosed(name);
        return "create or replace " + shape.kind() + " T " + shape.body() + clauses + ";";
    }

    long lastChange(String written) {
        List<String> name = session.parse(written);
        if (session.columnsOf(name).isEmpty()) {
            throw new Reply.Failure(2003, "42S02", "Object '" + written + "' does not exist or not authorized.");
        }
        return session.account()
                .history
                .lastChangeOf(
                        Stream.concat(Stream.of(name), session.account().shapes.under(name, session))
                                .toList());
    }

    private List<String> nameOf(String kind, String written) {
        return session.qualified(kind, new Cursor(Tokens.of(written)).name());
    }

    String rows(Cursor call) {
        List<String> name = call.name();
        List<Token> arguments = call.next().inside();
        String function = name.get(name.size() - 1);
        List<String> texts = arguments.stream()
                .filter(token -> token.sort() == Tokens.Sort.STRING)
                .map(Token::text)
                .toList();
        return switch (function) {
            case "INFER_SCHEMA" -> session.account().stages.inferSchema(new Cursor(arguments).options(), session);
            case "GET_OBJECT_REFERENCES" ->
                Conversation.values(
                        List.of("REFERENCED_DATABASE_NAME", "REFERENCED_SCHEMA_NAME", "REFERENCED_OBJECT_NAME"),
                        session.account()
                                .shapes
                                .under(session.parse(String.join(".", texts)), session)
                                .toList());
            case "POLICY_REFERENCES" ->
                Conversation.values(
                        List.of("REF_ENTITY_NAME", "REF_COLUMN_NAME", "POLICY_KIND"),
                        session.isReader()
                                ? List.of()
                                : session.governance()
                                        .policyReferences(session.parse(texts.get(0)), columnsOf(texts.get(0))));
            default ->
                Conversation.values(
                        Governance.TAG_COLUMNS,
                        session.governance()
                                .references(
                                        nameOf(texts.get(1), texts.get(0)),
                                        function.equals("TAG_REFERENCES") ? List.of("") : columnsOf(texts.get(0))));
        };
    }

    private List<String> columnsOf(String table) {
        return session.columnsOf(session.parse(table)).stream()
                .map(column -> column.get(0))
                .toList();
    }
}
