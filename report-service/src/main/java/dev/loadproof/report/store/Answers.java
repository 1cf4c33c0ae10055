package dev.loadproof.report.store;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Passes the fingerprint service's answers to whichever instance of this service waits for them. */
public final class Answers {
    private static final Duration KEPT = Duration.ofMinutes(10);

    private final Store store;

    public Answers(Store store) {
        this.store = store;
    }

    public void put(String questionId, String answer) {
        Instant now = Instant.now();
        store.write(sql -> {
            sql.sql("DELETE FROM answer WHERE given_at < ?")
                    .param(Store.micros(now.minus(KEPT)))
                    .update();
            sql.sql("INSERT INTO answer (question_id, given_at, document) VALUES (?, ?, ?) ON CONFLICT DO NOTHING")
                    .params(Store.indexable(questionId), Store.micros(now), answer)
                    .update();
        });
    }

    public Optional<String> find(String questionId) {
        return store.read(sql -> sql.sql("SELECT document FROM answer WHERE question_id = ?")
                .param(questionId)
                .query((row, number) -> row.getString(1))
                .optional());
    }
}
