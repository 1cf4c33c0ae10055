package dev.loadproof.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The store's entries for one key: a head and some lists, with an entry for each item. Each is written once, under
 * {@code key/step/kind/number}. A crash may keep any beginning of the writes from the changelog, so a step counts only
 * once its head is there, which comes last; and it removes an item by an entry that names it.
 */
final class StateEntries {
    private static final String HEAD = "head";
    private static final String REMOVAL = "removal";

    private record Entry(String name, long step, String kind) {
        static Entry named(String name) {
            String[] parts = name.split("/", -1);
            return new Entry(name, Long.parseLong(parts[parts.length - 3]), parts[parts.length - 2]);
        }
    }

    private final KeyValueStore<String, byte[]> store;
    private final String key;
    private final Map<Entry, byte[]> entries = new LinkedHashMap<>();
    private long step;

    StateEntries(KeyValueStore<String, byte[]> store, String key) {
        this.store = store;
        this.key = key;
        try (KeyValueIterator<String, byte[]> found = store.prefixScan(key + "/", new StringSerializer())) {
            found.forEachRemaining(entry -> entries.put(Entry.named(entry.key), entry.value));
        }
        step = ofKind(HEAD).mapToLong(Entry::step).max().orElse(0);
        tidy();
    }

    static Set<String> keysIn(KeyValueStore<String, byte[]> store) {
        Set<String> keys = new HashSet<>();
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            all.forEachRemaining(entry -> keys.add(StringUtils.substringBefore(entry.key, '/')));
        }
        return keys;
    }

    Optional<byte[]> head() {
        return list(HEAD).stream().findFirst();
    }

    List<byte[]> list(String kind) {
        return ofKind(kind).map(entries::get).toList();
    }

    /** Writes only what has changed. */
    void replace(byte[] head, Map<String, List<byte[]>> lists) {
        step++;
        List<Entry> removed = new ArrayList<>();
        lists.forEach((kind, items) -> {
            int kept = 0;
            for (Entry old : ofKind(kind).toList()) {
                if (kept < items.size() && Arrays.equals(entries.get(old), items.get(kept))) {
                    kept++;
                } else {
                    removed.add(old);
                }
            }
            items.subList(kept, items.size()).forEach(item -> add(kind, item));
        });
        removed.forEach(entry -> add(REMOVAL, entry.name.getBytes(UTF_8)));
        add(HEAD, head);
        tidy();
    }

    /** Without a head nothing counts, so that goes first. */
    void clear() {
        delete(ofKind(HEAD));
        delete(entries.keySet().stream());
    }

    private void add(String kind, byte[] value) {
        String name = String.format(Locale.ROOT, "%s/%012d/%s/%05d", key, step, kind, entries.size());
        store.put(name, value);
        entries.put(new Entry(name, step, kind), value);
    }

    private void tidy() {
        delete(entries.keySet().stream()
                .filter(entry -> entry.step > step || (entry.kind.equals(HEAD) && entry.step < step)));
        delete(list(REMOVAL).stream().map(name -> Entry.named(new String(name, UTF_8))));
        delete(ofKind(REMOVAL));
    }

    private void delete(Stream<Entry> unwanted) {
        for (Entry entry : unwanted.toList()) {
            store.delete(entry.name);
            entries.remove(entry);
        }
    }

    private Stream<Entry> ofKind(String kind) {
        return entries.keySet().stream().filter(entry -> entry.kind.equals(kind));
    }
}
