package dev.loadproof.fingerprint.estimate;

import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.SqlGuard;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tries one filter by itself, on no row, so that a fault in it is told in the user's own terms. */
record FilterCheck(String option, String sql, Reference table, Relation relation) {

    /** A select stands between the filter and the side's columns, so such a side is left to the engine. */
    static void requireSound(ComparisonSpec spec, Side side) {
        TableOptions options = spec.options();
        Role role = side.role();
        if (role.of(options.get(TableOption.SELECT)) != null) {
            return;
        }
        TableOption<Optional<String>> ofSide =
                role == Role.SOURCE ? TableOption.SOURCE_WHERE : TableOption.TARGET_WHERE;
        BiConsumer<TableOption<?>, String> check =
                (option, sql) -> new FilterCheck(option.key(), sql, spec.side(role), side.relation()).run();
        Optional.ofNullable(role.of(options.get(TableOption.WHERE)))
                .ifPresent(sql -> check.accept(TableOption.WHERE, sql));
        options.get(ofSide).ifPresent(sql -> check.accept(ofSide, sql));
    }

    private void run() {
        // Any other SQL might reach rows of its own, which the engine's error could quote.
        if (!SqlGuard.isPlainExpression(sql)) {
            return;
        }
        List<String> tokens = SqlText.tokensOf(sql);
        failureOf(session -> session.engine()
                        .sizer(session)
                        .ifPresent(sizer -> sizer.measure(relation.from() + " t WHERE " + sql, relation.columns())))
                .ifPresent(failure -> {
                    throw explained(failure, tokens);
                });
        List<String> literals = tokens.stream()
                .filter(token -> token.matches("(?s)'.+'"))
                .map(token -> token.substring(1, token.length() - 1).replace("''", "'"))
                .toList();
        if (!literals.isEmpty()) {
            // DuckDB converts a literal only once a row needs it. A row of NULLs can fail in other ways, which prove
            // nothing.
            failureOf(session -> session.texts(
                            "SELECT (" + sql + ") FROM (SELECT 1 AS lp_one) lp_row LEFT JOIN (SELECT * FROM "
                                    + relation.from() + " t WHERE 1 = 0) t ON 1 = 1"))
                    .filter(failure ->
                            literals.stream().anyMatch(literal -> failure.detailMatches(text -> quotes(text, literal))))
                    .ifPresent(failure -> {
                        throw refusal(Disclosure.EVERYTHING.detailOf(failure));
                    });
        }
    }

    private Optional<LoadproofException> failureOf(Consumer<Session> attempt) {
        try (Session session = relation.warehouse().read()) {
            attempt.accept(session);
            return Optional.empty();
        } catch (LoadproofException failure) {
            if (failure.isOutage()) {
                throw failure;
            }
            return Optional.of(failure);
        }
    }

    private LoadproofException explained(LoadproofException failure, List<String> tokens) {
        // If the table fails without the filter too, the fault is its own, and so may be the values that it quotes.
        Optional<LoadproofException> ofTable = failureOf(session -> session.engine()
                .sizer(session)
                .ifPresent(sizer -> sizer.measure(relation.from() + " t", relation.columns())));
        if (ofTable.isPresent()) {
            return ofTable.get();
        }
        String reason = Disclosure.EVERYTHING.detailOf(failure);
        Names<Column> columns = relation.columnNames();
        return tokens.stream()
                .filter(token -> columns.names().stream().noneMatch(token::equalsIgnoreCase))
                .filter(token -> quotes(reason, token)
                        && Names.fold(reason).matches("(?s).*(column ['\"]|invalid identifier).*"))
                .findFirst()
                .map(name -> LoadproofException.invalid(
                        "\"" + option + "\" names \"" + name + "\", but " + table + " has no such column."
                                + columns.suggestionFor(name) + " If it is a text, put it in single quotes."))
                .orElseGet(() -> refusal(reason));
    }

    private static boolean quotes(String reason, String text) {
        return Stream.of("\"", "'").anyMatch(quote -> Names.fold(reason).contains(quote + Names.fold(text) + quote));
    }

    private LoadproofException refusal(String reason) {
        return LoadproofException.invalid("\"" + option + "\" cannot be applied to " + table + ". "
                + reason.replaceFirst("[. ]*$", ".") + " Correct the condition.");
    }
}
