package dev.loadproof.cli;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compares two versions of a document, of which the later may have gained members. */
final class JsonMembers {
    private JsonMembers() {}

    /** A line for each value that the later document lacks or has changed. */
    static Stream<String> lost(String path, JsonNode earlier, JsonNode later) {
        if (earlier.isObject() && later.isObject()) {
            return earlier.propertyNames().stream()
                    .flatMap(name -> lost(path + "." + name, earlier.path(name), later.path(name)));
        }
        if (earlier.isArray() && later.isArray() && earlier.size() == later.size()) {
            return IntStream.range(0, earlier.size())
                    .boxed()
                    .flatMap(i -> lost(path + "[" + i + "]", earlier.path(i), later.path(i)));
        }
        return earlier.equals(later)
                ? Stream.empty()
                : Stream.of(path + " was " + earlier + " and is " + (later.isMissingNode() ? "absent" : later));
    }
}
