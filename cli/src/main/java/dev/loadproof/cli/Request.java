package dev.loadproof.cli;

import dev.loadproof.config.Json;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a request, made from those flags that were given. The same goes to a server and to this process. */
final class Request {
    private final Map<String, Object> members = new LinkedHashMap<>();

    /** The value is text, a number, a boolean, or a list or a map of those. */
    Request with(String name, @Nullable Object value) {
        if (value != null) {
            members.put(name, value);
        }
        return this;
    }

    /** A server has its own working directory, so files are named by their absolute paths. */
    static @Nullable String located(@Nullable String reference) {
        return reference != null && Reference.parse(reference) instanceof FileReference
                ? FileRoots.pathOf(reference).toString()
                : reference;
    }

    static List<String> located(List<String> files) {
        return files.stream()
                .map(file ->
                        FileRoots.isRemote(file) ? file : FileRoots.pathOf(file).toString())
                .toList();
    }

    Map<String, Object> members() {
        return members;
    }

    String toJson() {
        return Json.write(members);
    }
}
