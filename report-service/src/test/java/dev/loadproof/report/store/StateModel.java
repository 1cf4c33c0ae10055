package dev.loadproof.report.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.specific.SpecificRecord;

/** A random history of one table, and the plainest account of what its state should be. */
final class StateModel {
    private static final List<String> DAYS = List.of("mon", "tue", "wed");

    final Story story;
    final List<SpecificRecord> events = new ArrayList<>();
    final List<String> alerts = new ArrayList<>();
    final List<Instant> episodes = new ArrayList<>();
    String verdict = "MATCH";

    /** The partitions or files last seen to be wrong, in that order, with the verdict that said so. */
    private final Map<String, String> wrong = new LinkedHashMap<>();

    private final Random random;

    StateModel(long seed) {
        random = new Random(seed);
        story = new Story("t" + seed);
        boolean isLoaded = seed % 3 == 0;
        events.addAll(isLoaded ? story.proof("first", 1, 0, false) : story.matches());
        for (int step = random.nextInt(14); step >= 0; step--) {
            boolean differed = differs();
            if (isLoaded) {
                load();
            } else {
                check();
            }
            if (differs() && !differed) {
                episodes.add(story.now());
            }
            String now = wrong.values().stream().reduce("MATCH", (earlier, later) -> later);
            if (!now.equals(verdict)) {
                alerts.add(Map.of("MATCH", "RECOVERED", "MISMATCH", "MISMATCH", "ERROR", "CANNOT_BE_CHECKED")
                        .get(now));
            }
            verdict = now;
        }
    }

    boolean differs() {
        return wrong.containsValue("MISMATCH");
    }

    private void check() {
        List<String> read = random.nextBoolean() ? null : List.of(DAYS.get(random.nextInt(3)));
        List<String> seen = read == null ? DAYS : read;
        List<String> bad = seen.stream().filter(day -> random.nextInt(4) == 0).toList();
        switch (random.nextInt(7)) {
            case 0 -> {
                events.addAll(story.outage());
                wrong.remove("outage");
                wrong.put("outage", "ERROR");
            }
            case 1 -> events.addAll(story.check(read, List.of(), 0, "v", Map.of("requested", "exclude")));
            case 2 -> events.addAll(story.check(read, bad, 1, "v", Map.of("track", "false")));
            default -> {
                events.addAll(story.check(read, bad, 1, "v", Map.of()));
                wrong.remove("outage");
                seen.forEach(wrong::remove);
                bad.forEach(day -> wrong.put(day, "MISMATCH"));
            }
        }
    }

    private void load() {
        String file = DAYS.get(random.nextInt(3));
        switch (random.nextInt(8)) {
            case 0 -> {
                events.addAll(story.failedLoad("failed " + file));
                wrong.remove("failed " + file);
                wrong.put("failed " + file, "ERROR");
            }
            case 1 -> {
                events.addAll(story.proof(file, 5, 1, false));
                wrong.remove(file);
                wrong.put(file, "MISMATCH");
            }
            case 2 -> events.addAll(story.proof(file, 0, 0, false));
            case 3 -> {
                events.addAll(story.proof("all", 5, 0, true));
                wrong.clear();
            }
            default -> {
                String loaded = random.nextBoolean() ? file : "failed " + file;
                events.addAll(story.proof(loaded, 5, 0, false));
                wrong.remove(loaded);
            }
        }
    }
}
