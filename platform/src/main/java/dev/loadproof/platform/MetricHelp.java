package dev.loadproof.platform;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.Map;

/** Gives each of our metrics the sentence that Prometheus shows as its help. */
final class MetricHelp implements MeterFilter {
    private static final Map<String, String> HELP = Map.ofEntries(
            Map.entry("alert.failures", "Messages that a receiver did not take."),
            Map.entry("alert.messages", "Messages that a receiver took."),
            Map.entry("alerts.pending", "Alerts that wait to be sent."),
            Map.entry("alerts.set.aside", "Alerts that a receiver refused for good."),
            Map.entry("dead.letters", "Records that a stage set aside."),
            Map.entry("events", "Events that a stage has handled."),
            Map.entry("lag", "Events that a stage has yet to finish."),
            Map.entry("parked", "Events whose work goes on after their acknowledgement."),
            Map.entry("stage", "Time that a stage has spent on batches."),
            Map.entry("stage.blocked", "1 while a stage waits for Kafka, the registry or the store."),
            Map.entry("stuck.seconds", "How long slow or failing work has waited."),
            Map.entry("tables.differing", "Pairs of tables that differ."),
            Map.entry("tables.muted", "Pairs of tables whose alerts are muted."),
            Map.entry("tables.overdue", "Tables with no verdict within expect-every."),
            Map.entry("tables.unchecked", "Pairs of tables that cannot be checked."),
            Map.entry("verdicts", "Final verdicts."));

    @Override
    public Meter.Id map(Meter.Id id) {
        String help =
                id.getName().startsWith("loadproof.") ? HELP.get(id.getName().substring("loadproof.".length())) : null;
        return help == null
                ? id
                : new Meter.Id(id.getName(), Tags.of(id.getTags()), id.getBaseUnit(), help, id.getType());
    }
}
