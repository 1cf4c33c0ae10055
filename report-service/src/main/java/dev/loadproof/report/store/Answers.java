package dev.loadproof.report.store;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Passes the fingerprint service's answers to whichever instance of this service waits for them. */
public record Answers(Store store) {
    private static final Duration KEPT = Duration.ofMinutes(10);

    public void put(String questionId, String answer) {
        Instant now = Instant.now();
        store.write(sql -> {
            sql.update("DELETE FROM answer WHERE given_at < ?", now.minus(KEPT));
            sql.update(
                    "INSERT INTO answer (question_id, given_at, document) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                    Store.indexable(questionId),
                    now,
                    answer);
        });
    }

    public Optional<String> find(String questionId) {
        return store.read(
                sql -> sql.find(String.class, "SELECT document FROM answer WHERE question_id = ?", questionId));
    }
}
