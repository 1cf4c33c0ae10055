package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.EngineClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs repair and compare on some connections, and applies scripts to the one that is called wh. */
record Repairs(Map<String, String> urls) {

    CommandResult run(String command, String... arguments) {
        List<String> all = new ArrayList<>(List.of(command));
        all.addAll(List.of(arguments));
        urls.forEach((name, url) -> all.addAll(List.of("--connection", name + "=" + url)));
        return CommandResult.of(all);
    }

    String script(String... arguments) {
        CommandResult repair = run("repair", arguments);
        assertThat(repair.status()).as(repair.err()).isZero();
        assertThat(repair.out()).startsWith("-- Loadproof repair");
        return repair.out();
    }

    EngineClient.Ended apply(String script) {
        return EngineClient.run(urls.get("wh"), script);
    }

    /** Applies the script twice, which must leave a MATCH and change nothing the second time. */
    String repair(String... arguments) {
        String script = script(arguments);
        EngineClient.Ended first = apply(script);
        assertThat(first.errors()).isEmpty();
        assertThat(first.output()).doesNotContain("|skip|");
        EngineClient.Ended second = apply(script);
        assertThat(second.errors()).isEmpty();
        assertThat(second.output()).doesNotContainPattern("\\|(insert|update|delete)\\|");
        assertMatch(arguments);
        return script;
    }

    void assertMatch(String... arguments) {
        CommandResult compared = run("compare", arguments);
        assertThat(compared.status()).as(compared.out() + compared.err()).isZero();
    }

    void assertRefused(List<String> arguments, String... phrases) {
        CommandResult repair = run("repair", arguments.toArray(String[]::new));
        assertThat(repair.out()).isEmpty();
        repair.assertRefused(phrases);
    }
}
