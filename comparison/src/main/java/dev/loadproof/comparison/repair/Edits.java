package dev.loadproof.comparison.repair;

import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every edit of one table. They lie in the scratch database, so memory does not grow with them. */
final class Edits {
    private static final int LEADING = 5;

    final TargetTable target;
    final int number;
    final Instant readAt = Instant.now();

    private final Session scratch;
    private final Map<Edit.Action, Long> counts = new EnumMap<>(Edit.Action.class);
    private final BitSet updated = new BitSet();
    private List<RepairedColumn> key = List.of();
    private boolean acceptsChanges;
    private long changedCells;

    Edits(TargetTable target, int number, Session scratch) {
        this.target = target;
        this.number = number;
        this.scratch = scratch;
    }

    /** Takes the edits that the finder hands over, which pair rows by that key. */
    void fill(List<RepairedColumn> pairedBy, boolean underRules, Consumer<Consumer<Edit>> finder) {
        key = pairedBy;
        acceptsChanges = underRules;
        try (SpillTable spill = scratch.engine().spillTable(scratch, LEADING + 3 * target.columns.size())) {
            finder.accept(edit -> {
                count(edit);
                List<@Nullable String> row = new ArrayList<>(Arrays.asList(
                        Names.fold(edit.action().name()),
                        edit.seen(),
                        Long.toString(edit.had()),
                        Long.toString(edit.copy()),
                        edit.changes()));
                Stream.of(edit.before(), edit.after(), edit.texts()).forEach(row::addAll);
                spill.add(0, row.toArray(String[]::new));
            });
        }
        scratch.update("ALTER TABLE " + SpillTable.NAME + " RENAME TO edits_" + number);
    }

    private void count(Edit edit) {
        counts.merge(edit.action(), 1L, Long::sum);
        if (edit.action() == Edit.Action.UPDATE) {
            target.columns.stream().filter(edit::changes).forEach(column -> {
                updated.set(column.position());
                changedCells++;
            });
        }
    }

    long count(Edit.Action action) {
        return counts.getOrDefault(action, 0L);
    }

    boolean isEmpty() {
        return counts.isEmpty();
    }

    long changedCells() {
        return changedCells;
    }

    boolean updates(RepairedColumn column) {
        return updated.get(column.position());
    }

    List<RepairedColumn> key() {
        return key;
    }

    boolean acceptsChanges() {
        return acceptsChanges;
    }

    /** What stands after FROM in the scratch database. */
    String rows() {
        return "edits_" + number + " AS e (side, lp_action, lp_seen, lp_had, lp_copy, lp_changes)";
    }

    boolean any(String condition) {
        return scratch.count(rows() + " WHERE " + condition) > 0;
    }

    String before(RepairedColumn column) {
        return "c" + (LEADING + column.position());
    }

    String after(RepairedColumn column) {
        return "c" + (LEADING + target.columns.size() + column.position());
    }

    String text(RepairedColumn column) {
        return "c" + (LEADING + 2 * target.columns.size() + column.position());
    }

    void forEach(Consumer<Edit> handler) {
        int width = target.columns.size();
        scratch.stream("SELECT * FROM " + rows(), row -> {
            List<@Nullable String> cells = Arrays.asList(textsOf(row, 2 + LEADING, 3 * width, scratch));
            handler.accept(new Edit(
                    Edit.Action.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                    row.getString(3),
                    Long.parseLong(row.getString(4)),
                    Long.parseLong(row.getString(5)),
                    row.getString(6),
                    cells.subList(0, width),
                    cells.subList(width, 2 * width),
                    cells.subList(2 * width, 3 * width)));
        });
    }

    /** So many cells of a streamed row, from that column on. */
    static @Nullable String[] textsOf(ResultSet row, int first, int count, Session session) throws SQLException {
        @Nullable String[] cells = new String[count];
        for (int i = 0; i < count; i++) {
            cells[i] = row.getString(first + i);
        }
        session.noteRow(cells);
        return cells;
    }
}
