package dev.loadproof.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RowDifference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Packs what may hold cell values into records that Kafka will take, and that go before their outcome. */
public final class EvidenceChunks {
    private static final int BYTES_PER_CHUNK = 400_000;
    private static final int BYTES_PER_CELL = 8;
    private static final int BYTES_PER_ROW = 50;

    private EvidenceChunks() {}
    /** The chunks, and then the outcome, which is told their number.
     *
     * @param notes lists of JSON values, by their member in a result */
    public static List<SpecificRecord> before(
            SpecificRecordBase outcome, List<RowDifference> rows, Map<String, List<String>> notes) {
        List<SpecificRecord> events = new ArrayList<>();
        BiConsumer<List<RowDifference>, String> add = (some, json) -> events.add(new DifferencesFound(
                (String) outcome.get("comparisonId"), (Instant) outcome.get("readAt"), events.size(), some, json));
        packed(rows, row -> BYTES_PER_ROW + size(row.getKey()) + size(row.getSource()) + size(row.getTarget()))
                .forEach(some -> add.accept(some, "{}"));
        List<Map.Entry<String, String>> items = notes.entrySet().stream()
                .flatMap(member -> member.getValue().stream().map(json -> Map.entry(member.getKey(), json)))
                .filter(item -> item.getValue().getBytes(UTF_8).length <= BYTES_PER_CHUNK)
                .toList();
        packed(items, item -> item.getValue().getBytes(UTF_8).length + 1L)
                .forEach(some -> add.accept(List.of(), objectOf(some)));
        outcome.put("differenceChunks", events.size());
        events.add(outcome);
        return events;
    }

    private static String objectOf(List<Map.Entry<String, String>> items) {
        Map<String, StringJoiner> members = new TreeMap<>();
        items.forEach(item -> members.computeIfAbsent(
                        item.getKey(), name -> new StringJoiner(",", "\"" + name + "\":[", "]"))
                .add(item.getValue()));
        return members.values().stream().map(StringJoiner::toString).collect(joining(",", "{", "}"));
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

    private static long size(@Nullable List<Cell> cells) {
        return cells == null
                ? 0
                : cells.stream()
                        .mapToLong(cell -> BYTES_PER_CELL + (cell.getColumn() + cell.getValue()).getBytes(UTF_8).length)
                        .sum();
    }
}
