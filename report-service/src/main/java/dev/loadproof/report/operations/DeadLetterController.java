package dev.loadproof.report.operations;

import static java.util.stream.Collectors.toMap;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.platform.kafka.DeadLetters;
import dev.loadproof.platform.kafka.DeadLetters.Letter;
import dev.loadproof.report.run.ReportController;
import dev.loadproof.report.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A letter is unreadable, so nobody can tell which table it is about or what it holds: limited tokens see none. */
@RestController
@RequestMapping("/api/v1/dead-letters")
record DeadLetterController(DeadLetters letters, Store store) {

    @GetMapping
    DeadLetterList list(Caller caller, @RequestParam(defaultValue = "100") int limit) {
        caller.require(TokenRole.ROWS);
        caller.requireAllTables();
        Map<String, Instant> replayed = replayed();
        Comparator<DeadLetterList.Entry> byAge =
                Comparator.comparing(DeadLetterList.Entry::time).thenComparing(DeadLetterList.Entry::id);
        PriorityQueue<DeadLetterList.Entry> newest = new PriorityQueue<>(byAge);
        AtomicLong total = new AtomicLong();
        letters.forEach(letter -> {
            total.incrementAndGet();
            newest.add(new DeadLetterList.Entry(
                    letter.id(),
                    letter.time(),
                    letter.header("topic"),
                    letter.header("partition"),
                    letter.header("offset"),
                    letter.header("reason"),
                    letter.size(),
                    letter.preview(),
                    replayed.get(keyOf(letter))));
            if (newest.size() > ReportController.pageSize(limit)) {
                newest.remove();
            }
        });
        return new DeadLetterList(newest.stream().sorted(byAge.reversed()).toList(), total.get());
    }

    /** A letter that was replayed before is sent again only if it is named. */
    @PostMapping("/replay")
    @ResponseStatus(HttpStatus.ACCEPTED)
    synchronized Map<String, List<String>> replay(Caller caller, InputStream body) throws IOException {
        caller.require(TokenRole.RUN);
        caller.requireAllTables();
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("ids", "all");
        Set<String> ids = Set.copyOf(request.section("ids").texts());
        boolean all = request.find("all").map(Setting::flag).orElse(false);
        if (all != ids.isEmpty()) {
            throw LoadproofException.invalid("Name either the ids of the dead letters to replay, or all of them.");
        }
        if (!all) {
            requireAll(ids);
        }
        Set<String> before = replayed().keySet();
        List<String> sent = new ArrayList<>();
        letters.replay(letter -> all ? !before.contains(keyOf(letter)) : ids.contains(letter.id()), letter -> {
            store.write(sql -> sql.update("""
                    INSERT INTO replayed_letter (letter_id, replayed_at) VALUES (?, ?)
                    ON CONFLICT (letter_id) DO UPDATE SET replayed_at = excluded.replayed_at""", keyOf(letter), Instant.now()));
            sent.add(letter.id());
        });
        return Map.of("replayed", sent);
    }

    private void requireAll(Set<String> ids) {
        Set<String> missing = new TreeSet<>(ids);
        letters.forEach(letter -> {
            if (letters.canReplay(letter)) {
                missing.remove(letter.id());
            }
        });
        if (!missing.isEmpty()) {
            throw LoadproofException.notFound(
                    "There is no dead letter " + String.join(", ", missing)
                            + " from one of Loadproof's topics, so none was replayed. loadproof dead-letters list shows their ids.");
        }
    }

    /** The time is part of it because offsets start again when a topic is made anew. */
    private static String keyOf(Letter letter) {
        return letter.id() + "/" + letter.time().toEpochMilli();
    }

    private Map<String, Instant> replayed() {
        return store
                .read(sql -> sql.list(
                        (row, number) -> Map.entry(row.getString(1), Store.timeOf(row.getLong(2))),
                        "SELECT letter_id, replayed_at FROM replayed_letter"))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
