package dev.loadproof.configuration;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A hosted tool's webhook, which names no table and so stands for a whole pair.
 *
 * @param when members of the call's JSON by their dotted paths, each with the values that start a check
 */
public record HookSettings(String pair, String secret, Map<String, List<String>> when) {
    static Map<String, HookSettings> read(Setting hooks, Collection<String> pairs) {
        Map<String, HookSettings> all = new LinkedHashMap<>();
        hooks.members().forEach((name, hook) -> {
            if (!name.matches("[\\w-]+")) {
                throw hook.error("a hook's name is part of its URL. Use letters, digits, _ and -.");
            }
            all.put(name, readOne(hook.allowOnly("pair", "secret", "when"), Names.of(pairs)));
        });
        return all;
    }

    private static HookSettings readOne(Setting hook, Names<String> pairs) {
        Setting pair = hook.required("pair");
        Setting secret = hook.required("secret");
        if (secret.text().isBlank()) {
            throw secret.mustBe("a secret that is not empty");
        }
        Map<String, List<String>> when = new LinkedHashMap<>();
        hook.section("when")
                .members()
                .keySet()
                .forEach(path ->
                        when.put(path, hook.section("when").required(path).texts()));
        return new HookSettings(
                pairs.find(pair.text())
                        .orElseThrow(() -> pair.error(
                                "there is no pair \"" + pair.text() + "\"." + pairs.suggestionFor(pair.text()))),
                secret.text().strip(),
                when);
    }

    @Override
    public String toString() {
        return "the hook of " + pair;
    }
}
