package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a YAML file into settings that know their line, with environment variables filled in. */
public final class YamlFile {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final int MAX_DEPTH = 30;

    private final Path file;
    private final Map<String, String> environment;

    private YamlFile(Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    public static Setting read(Path file, Map<String, String> environment) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(64 << 20);
        options.setMaxAliasesForCollections(100_000);
        options.setMergeOnCompose(true);
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            Node root = new Yaml(options).compose(text);
            return root == null
                    ? Setting.scalar(file.toString(), "the file", null)
                    : new YamlFile(file, environment).settingOf("the file", root, root, 0);
        } catch (NoSuchFileException e) {
            throw LoadproofException.notFound(file + " does not exist. Check the path.");
        } catch (MarkedYAMLException e) {
            // Not the parser's whole message: that quotes the line, which may hold a password.
            throw LoadproofException.invalid(
                    file + " line " + (e.getProblemMark().getLine() + 1) + " is not valid YAML: " + e.getProblem()
                            + ". A value with *, {, # or \": \" in it may need quotes.");
        } catch (IOException | YAMLException e) {
            throw LoadproofException.invalid(file + " cannot be read as YAML in UTF-8: " + e.getMessage(), e);
        }
    }

    private Setting settingOf(String name, Node start, Node node, int depth) {
        String place = placeOf(start);
        if (depth > MAX_DEPTH) {
            throw LoadproofException.invalid(place + ": an alias contains itself. Write the value out.");
        }
        if (node instanceof SequenceNode sequence) {
            return Setting.list(
                    place,
                    name,
                    sequence.getValue().stream()
                            .map(item -> settingOf(name, item, item, depth + 1))
                            .toList());
        }
        if (node instanceof MappingNode mapping) {
            Map<String, Setting> members = new LinkedHashMap<>();
            for (NodeTuple member : mapping.getValue()) {
                if (!(member.getKeyNode() instanceof ScalarNode key)) {
                    throw LoadproofException.invalid(placeOf(member.getKeyNode()) + ": a key must be plain text.");
                }
                if (members.put(key.getValue(), settingOf(key.getValue(), key, member.getValueNode(), depth + 1))
                        != null) {
                    throw LoadproofException.invalid(
                            placeOf(key) + ": \"" + key.getValue() + "\" is given twice. Remove one.");
                }
            }
            return Setting.mapping(place, name, members);
        }
        return Setting.scalar(
                place, name, node.getTag().equals(Tag.NULL) ? null : expand(((ScalarNode) node).getValue(), place));
    }

    private String placeOf(Node node) {
        return file + " line " + (node.getStartMark().getLine() + 1);
    }

    private String expand(String text, String place) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String value = variable.group(1).isEmpty()
                    ? environment.get(variable.group(2))
                    : variable.group().substring(1);
            if (value == null) {
                throw LoadproofException.invalid(place + ": the environment variable " + variable.group(2)
                        + " is not set. Set it, or write the value in its place.");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
