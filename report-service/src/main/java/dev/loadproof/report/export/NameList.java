package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Names that a report lists beside its results.
 *
 * @param member what the list is called in JSON
 */
public record NameList(String member, String heading, List<String> names) {
    private static final int NAMES_SHOWN = 50;

    /** One line, or none for an empty list. */
    public Optional<String> asText() {
        return shown(Terminal::visible).map(listed -> heading + ": " + listed);
    }

    public Optional<String> asMarkdown() {
        return shown(Markup::markdownName).map(listed -> "**" + heading + ":** " + listed);
    }

    private Optional<String> shown(UnaryOperator<String> escaped) {
        String more = names.size() > NAMES_SHOWN ? " and " + Terminal.number(names.size() - NAMES_SHOWN) + " more" : "";
        return Optional.of(names.stream().limit(NAMES_SHOWN).map(escaped).collect(joining(", ", "", more)))
                .filter(listed -> !names.isEmpty());
    }
}
