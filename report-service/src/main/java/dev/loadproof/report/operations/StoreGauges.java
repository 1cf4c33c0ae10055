package dev.loadproof.report.operations;

import dev.loadproof.report.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Figures that all instances share. They are read in the background, so that a scrape never waits for the store. */
final class StoreGauges {
    private static final Map<String, String> ROWS_BY_NAME = Map.of(
            "loadproof.tables.differing",
            "pair_state WHERE health = 'DIFFERS'",
            "loadproof.tables.unchecked",
            "pair_state WHERE health = 'UNCHECKED'",
            "loadproof.tables.overdue",
            "expectation WHERE is_raised = 1",
            "loadproof.tables.muted",
            "current_outcome WHERE muted_until IS NOT NULL",
            "loadproof.alerts.pending",
            "outbox_alert a WHERE NOT EXISTS (SELECT 1 FROM outbox_message m WHERE m.message_id = a.message_id AND m.set_aside_at IS NOT NULL)",
            "loadproof.alerts.set.aside",
            "outbox_message WHERE set_aside_at IS NOT NULL");

    private final Store store;
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    StoreGauges(Store store, MeterRegistry meters) {
        this.store = store;
        ROWS_BY_NAME
                .keySet()
                .forEach(name -> Gauge.builder(name, () -> counts.get(name)).register(meters));
    }

    void refresh() {
        ROWS_BY_NAME.forEach(
                (name, rows) -> counts.put(name, store.read(sql -> sql.number("SELECT count(*) FROM " + rows))));
    }
}
