package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.PackedRow;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads some of one side's columns out of its warehouse, as canonical text. */
public final class RowReader {
    private final Side side;
    private final List<Operand> operands;

    public RowReader(Side side, List<ColumnPair> columns) {
        this.side = side;
        this.operands = side.operands(columns);
    }
    /** {@code from} stands after FROM. Each row is an array of its own. */
    public void forEach(Session session, String from, Consumer<@Nullable String[]> handler) {
        ValueSql sql = side.dialect().values();
        String select =
                operands.isEmpty() ? "1" : operands.stream().map(sql::toTextSql).collect(joining(", "));
        session.stream("SELECT " + select + " FROM " + from, row -> {
            @Nullable String[] values = new String[operands.size()];
            for (int i = 0; i < values.length; i++) {
                Operand operand = operands.get(i);
                String spelled = sql.read(row, i + 1, operand);
                values[i] = spelled == null ? null : operand.domain().canonical(spelled);
            }
            session.noteRow(values);
            handler.accept(values);
        });
    }

    /** As above, for millions of rows. DuckDB's driver spends more on each value than on its length, so short ones travel as one. */
    public void forEachPacked(Session session, String from, Consumer<@Nullable String[]> handler) {
        List<Domain> domains = operands.stream().map(Operand::domain).toList();
        if (domains.stream().anyMatch(Domain::isFreeText)) {
            forEach(session, from, handler);
            return;
        }
        session.stream("SELECT " + PackedRow.sql(side.hashes().orElseThrow(), operands) + " FROM " + from, row -> {
            @Nullable
            String[] values =
                    PackedRow.unpack(row.getString(1), domains).orElseThrow().toArray(new String[0]);
            session.noteRow(values);
            handler.accept(values);
        });
    }
}
