package dev.loadproof.report.alert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The alerts that go to a receiver together. This is the body that a webhook gets.
 *
 * @param id the same on every try, so that a receiver can drop a repeat
 * @param summary how many alerts there are of each type
 * @param omitted how many the list leaves out
 */
record Message(String id, String text, Map<Alert.Type, Long> summary, List<Alert> alerts, long omitted, String link) {
    private static final int MOST_LISTED = 1000;
    private static final int MOST_WORDED = 10;
    private static final int MOST_CAUSES = 5;
    private static final int LONGEST_LINE = 400;

    /** Lists the worst first, but each table's alerts in the order in which they were raised. */
    static Message of(String id, List<Alert> alerts, String site) {
        Map<Alert.Type, Long> summary =
                alerts.stream().collect(groupingBy(Alert::type, TreeMap::new, Collectors.counting()));
        Map<String, Alert.Type> latest =
                alerts.stream().collect(toMap(Alert::target, Alert::type, (earlier, later) -> later));
        List<Alert> listed = alerts.stream()
                .sorted(Comparator.comparing(alert -> requireNonNull(latest.get(alert.target()))))
                .limit(MOST_LISTED)
                .toList();
        String link = linkTo(alerts, site);
        List<String> lines = new ArrayList<>();
        if (alerts.size() > 1) {
            lines.add(summary.entrySet().stream()
                            .map(count -> counted(count.getValue()) + " "
                                    + count.getKey().wording(count.getValue()))
                            .collect(joining(", "))
                    + ".");
            commonCauses(alerts).ifPresent(lines::add);
        }
        listed.stream().limit(MOST_WORDED).map(Message::lineFor).forEach(lines::add);
        if (alerts.size() > MOST_WORDED) {
            lines.add("And " + (alerts.size() - MOST_WORDED) + " more.");
        }
        lines.add(link);
        return new Message(
                id, "Loadproof: " + String.join("\n", lines), summary, listed, alerts.size() - listed.size(), link);
    }

    private static String linkTo(List<Alert> alerts, String site) {
        Alert first = alerts.get(0);
        String runId = first.runId();
        if (alerts.size() == 1) {
            return first.link();
        }
        boolean isOneRun = alerts.stream().allMatch(alert -> Objects.equals(alert.runId(), runId));
        return site + (runId != null && isOneRun ? "/#/runs/" + Alert.escaped(runId) : "/#/");
    }

    private static Optional<String> commonCauses(List<Alert> alerts) {
        String causes = alerts.stream()
                .filter(alert -> alert.type() == Alert.Type.MISMATCH || alert.type() == Alert.Type.WORSENED)
                .flatMap(alert -> Stream.concat(
                                alert.kinds().stream(), alert.columns().stream().map(Alert.Column::cause))
                        .filter(Objects::nonNull)
                        .distinct())
                .collect(groupingBy(cause -> cause, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_CAUSES)
                .map(cause -> cause.getKey() + " in " + counted(cause.getValue()))
                .collect(joining(", "));
        return causes.isEmpty() ? Optional.empty() : Optional.of("Causes: " + causes + ".");
    }

    private static String counted(long tables) {
        return tables + (tables == 1 ? " table" : " tables");
    }

    private static String lineFor(Alert alert) {
        String detail = switch (alert.type()) {
            case MISMATCH -> differencesIn(alert);
            case WORSENED -> alert.reason() + " Now " + differencesIn(alert);
            case CANNOT_BE_CHECKED, OVERDUE -> alert.reason();
            case RECOVERED, RESUMED -> alert.verdict();
        };
        String line = Terminal.visible(alert.target() + " " + alert.type().wording(1)
                + (alert.type() == Alert.Type.MISMATCH && alert.source() != null ? " from " + alert.source() : "")
                + (alert.batchId() == null ? "" : " (batch " + alert.batchId() + ")") + sinceWhen(alert) + ": "
                + detail);
        return line.length() <= LONGEST_LINE
                ? line
                : line.substring(0, line.offsetByCodePoints(LONGEST_LINE, -1)) + "…";
    }

    private static String sinceWhen(Alert alert) {
        Alert.Since since = alert.since();
        if (since == null || (alert.type() != Alert.Type.MISMATCH && alert.type() != Alert.Type.WORSENED)) {
            return "";
        }
        return (alert.type() == Alert.Type.WORSENED ? ", and has differed since " : " since ")
                + (since.loadId() == null ? since.at().truncatedTo(ChronoUnit.SECONDS) : "load " + since.loadId());
    }

    private static String differencesIn(Alert alert) {
        List<String> parts = new ArrayList<>();
        Result.Rows rows = alert.rows();
        if (rows != null) {
            parts.add(countsIn(rows));
        }
        parts.add(String.join(", ", alert.kinds()));
        alert.columns().stream()
                .limit(3)
                .forEach(column -> parts.add(
                        column.name() + " " + column.changed() + (column.cause() == null ? "" : " " + column.cause())));
        alert.schema().stream()
                .limit(3)
                .forEach(finding ->
                        parts.add((finding.column() == null ? "" : finding.column() + ": ") + finding.message()));
        return String.join("; ", parts);
    }

    static String countsIn(Result.Rows rows) {
        return (rows.exact() ? "" : "at least ") + rows.changed() + " changed, " + rows.added() + " added, "
                + rows.removed() + " removed";
    }

    String bodyFor(AlertSettings.Type receiver) {
        return Documents.JSON.writeValueAsString(
                switch (receiver) {
                    case WEBHOOK -> this;
                    // Escaped, so that a table's name can neither mention a channel nor hide a link.
                    case SLACK ->
                        Map.of(
                                "text",
                                text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
                                "mrkdwn",
                                false);
                });
    }
}
