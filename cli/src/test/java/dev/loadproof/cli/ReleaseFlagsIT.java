package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every command and flag in a release's help is in today's, and takes a value if it took one. */
class ReleaseFlagsIT {
    private static final Pattern FLAG = Pattern.compile("(?m)^(?:  (-\\w), | {6})(--[^\\s=]+=?)");
    private static final Pattern SUBCOMMAND = Pattern.compile("(?m)^  ([a-z][a-z-]*) ");

    private interface Help {
        String of(List<String> arguments) throws ReflectiveOperationException;
    }

    @ParameterizedTest
    @EnumSource
    void everyFlagRemains(Release release) throws Exception {
        URL[] jar = {release.jar().toUri().toURL()};
        try (URLClassLoader released = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            Method run = released.loadClass("dev.loadproof.cli.Main")
                    .getDeclaredMethod("run", String[].class, PrintWriter.class, PrintWriter.class);
            run.setAccessible(true);
            Set<String> offered = flagsUnder(List.of(), arguments -> {
                StringWriter text = new StringWriter();
                run.invoke(null, arguments.toArray(String[]::new), new PrintWriter(text), new PrintWriter(text));
                return text.toString();
            });
            assertThat(offered).contains("compare --key=", "load copy --full-refresh", "runs retry --wait", "up -h");

            offered.removeAll(flagsUnder(
                    List.of(), arguments -> CommandResult.of(arguments).out()));
            assertThat(offered).as("flags that are gone").isEmpty();
        }
    }

    private static Set<String> flagsUnder(List<String> command, Help help) throws ReflectiveOperationException {
        String text = help.of(with(command, "--help"));
        Set<String> flags = new TreeSet<>();
        FLAG.matcher(text)
                .results()
                .flatMap(flag -> Stream.concat(Stream.ofNullable(flag.group(1)), Stream.of(flag.group(2))))
                .forEach(flag -> flags.add(String.join(" ", with(command, flag))));
        List<String> subcommands = text.lines()
                .dropWhile(line -> !line.equals("Commands:"))
                .takeWhile(line -> line.equals("Commands:") || line.startsWith(" "))
                .flatMap(line -> SUBCOMMAND.matcher(line).results())
                .map(name -> name.group(1))
                .toList();
        for (String subcommand : subcommands) {
            flags.addAll(flagsUnder(with(command, subcommand), help));
        }
        return flags;
    }

    private static List<String> with(List<String> words, String last) {
        List<String> longer = new ArrayList<>(words);
        longer.add(last);
        return longer;
    }
}
