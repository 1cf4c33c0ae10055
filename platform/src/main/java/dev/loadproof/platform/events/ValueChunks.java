package dev.loadproof.platform.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RowDifference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packs cell values into records that Kafka will take: rows as Avro fields, and the rest as JSON beside them. */
public final class ValueChunks {
    /** The JSON in a chunk. A member is absent from those chunks that have nothing of it. */
    private record Notes(
            @Nullable List<CellValues.Metric> metrics,
            @Nullable List<CellValues.Partition> partitions,
            @Nullable List<String> patterns,
            @Nullable List<String> suggestedRules,
            @Nullable List<String> sql) {}

    private record Note(String member, Object value, long bytes) {}

    private static final int BYTES_PER_CHUNK = 400_000;
    private static final int BYTES_PER_CELL = 8;
    private static final int BYTES_PER_ROW = 50;

    private ValueChunks() {}

    static List<DifferencesFound> of(ComparisonRef ref, Instant readAt, CellValues values) {
        List<DifferencesFound> chunks = new ArrayList<>();
        BiConsumer<List<RowDifference>, String> add =
                (rows, json) -> chunks.add(new DifferencesFound(ref.comparisonId(), readAt, chunks.size(), rows, json));
        packed(values.rows(), row -> BYTES_PER_ROW + size(row.key()) + size(row.source()) + size(row.target()))
                .forEach(rows ->
                        add.accept(rows.stream().map(ValueChunks::eventOf).toList(), "{}"));
        List<Note> notes = Stream.of(
                        notes("metrics", values.metrics()),
                        notes("partitions", values.partitions()),
                        notes("patterns", values.patterns()),
                        notes("suggestedRules", values.suggestedRules()),
                        notes("sql", values.sql()))
                .flatMap(List::stream)
                .filter(note -> note.bytes <= BYTES_PER_CHUNK)
                .toList();
        packed(notes, Note::bytes)
                .forEach(some -> add.accept(
                        List.of(),
                        Json.write(some.stream()
                                .collect(Collectors.groupingBy(
                                        Note::member,
                                        TreeMap::new,
                                        Collectors.mapping(Note::value, Collectors.toList()))))));
        return chunks;
    }

    public static CellValues in(DifferencesFound chunk) {
        Notes notes = Json.read(chunk.getNotes(), Notes.class);
        return new CellValues(
                chunk.getRows().stream().map(ValueChunks::rowIn).toList(),
                orNone(notes.metrics),
                orNone(notes.partitions),
                orNone(notes.patterns),
                orNone(notes.suggestedRules),
                orNone(notes.sql));
    }

    private static <T> List<T> orNone(@Nullable List<T> items) {
        return items == null ? List.of() : items;
    }

    private static List<Note> notes(String member, List<?> values) {
        return values.stream()
                .map(value -> new Note(member, value, Json.write(value).getBytes(UTF_8).length + 1L))
                .toList();
    }

    private static RowDifference eventOf(CellValues.Row row) {
        return new RowDifference(
                row.change().name(),
                Objects.toString(row.duplicate(), null),
                cells(row.key()),
                row.source() == null ? null : cells(row.source()),
                row.target() == null ? null : cells(row.target()));
    }

    private static CellValues.Row rowIn(RowDifference row) {
        return new CellValues.Row(
                CellValues.Change.valueOf(row.getChange()),
                row.getDuplicate() == null ? null : CellValues.Duplicate.valueOf(row.getDuplicate()),
                byColumn(row.getKey()),
                row.getSource() == null ? null : byColumn(row.getSource()),
                row.getTarget() == null ? null : byColumn(row.getTarget()));
    }

    private static List<Cell> cells(Map<String, @Nullable String> values) {
        return values.entrySet().stream()
                .map(cell -> new Cell(cell.getKey(), cell.getValue()))
                .toList();
    }

    private static Map<String, @Nullable String> byColumn(List<Cell> cells) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        cells.forEach(cell -> values.put(cell.getColumn(), cell.getValue()));
        return values;
    }

    private static <T> List<List<T>> packed(List<T> items, ToLongFunction<T> bytes) {
        List<List<T>> chunks = new ArrayList<>();
        long room = 0;
        for (T item : items) {
            long size = bytes.applyAsLong(item);
            if (size > room) {
                chunks.add(new ArrayList<>());
                room = BYTES_PER_CHUNK;
            }
            chunks.get(chunks.size() - 1).add(item);
            room -= size;
        }
        return chunks;
    }

    private static long size(@Nullable Map<String, @Nullable String> cells) {
        return cells == null
                ? 0
                : cells.entrySet().stream()
                        .mapToLong(cell -> BYTES_PER_CELL + (cell.getKey() + cell.getValue()).getBytes(UTF_8).length)
                        .sum();
    }
}
