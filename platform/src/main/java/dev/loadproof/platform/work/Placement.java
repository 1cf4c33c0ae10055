package dev.loadproof.platform.work;

import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where an event waits for its turn.
 *
 * @param title what health and metrics call the work
 * @param group a batch is drawn from one group, and a queue's groups take turns
 * @param rows a group's larger work goes first, and shares its batch with less
 * @param order events that have the same one are handled strictly one after the other
 * @param isAlone whether it shares its batch with nothing
 */
public record Placement(
        WorkQueue queue,
        String title,
        String group,
        long rows,
        @Nullable String order,
        boolean isAlone) {

    public Placement(WorkQueue queue, String title, String group, long rows, @Nullable String order) {
        this(queue, title, group, rows, order, false);
    }

    public static Placement plain(SpecificRecord event) {
        return new Placement(WorkQueue.PLAIN, event.getSchema().getName(), "", 0, null);
    }
}
