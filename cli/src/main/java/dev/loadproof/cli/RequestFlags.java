package dev.loadproof.cli;

import dev.loadproof.model.option.Flag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** A mixin of flags that are only passed on: each becomes the member of a request that has its name. */
abstract class RequestFlags {
    private final Map<String, OptionSpec.Builder> declared = new LinkedHashMap<>();
    private final Map<String, OptionSpec> added = new LinkedHashMap<>();

    /** @param names the member's name, then any other names of its flag, with bars between them */
    final OptionSpec.Builder value(String names, String label, String description) {
        List<String> all = List.of(names.split("\\|"));
        OptionSpec.Builder flag =
                OptionSpec.builder(all.stream().map(name -> "--" + name).toArray(String[]::new));
        declared.put(all.get(0), flag);
        return flag.paramLabel(label).description(description).type(String.class);
    }

    final OptionSpec.Builder toggle(String names, String description) {
        return value(names, "", description).type(Boolean.class).arity("0");
    }

    final OptionSpec.Builder list(String names, String label, String description) {
        return value(names, label, description)
                .type(List.class)
                .auxiliaryTypes(String.class)
                .splitRegex(",");
    }

    final OptionSpec.Builder mapping(String names, String label, String description) {
        return value(names, label, description).type(Map.class).auxiliaryTypes(String.class, String.class);
    }

    final OptionSpec.Builder declare(String key, Flag flag) {
        return switch (flag.shape()) {
            case SWITCH -> toggle(key, flag.description());
            case VALUE -> value(key, flag.label(), flag.description());
            case LIST -> list(key, flag.label(), flag.description());
            case MAPPING -> mapping(key, flag.label(), flag.description()).splitRegex(",");
        };
    }

    @Spec
    final void addTo(CommandSpec command) {
        declared.forEach((key, flag) -> added.put(key, flag.build()));
        added.values().forEach(command::addOption);
    }

    /** The members of those flags that were given. */
    Request request() {
        Request request = new Request();
        added.forEach((key, flag) -> request.with(key, flag.getValue()));
        return request;
    }
}
