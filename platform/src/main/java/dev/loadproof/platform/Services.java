package dev.loadproof.platform;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.platform.http.AccessFilter;
import dev.loadproof.platform.kafka.Cluster;
import dev.loadproof.platform.kafka.KafkaConfiguration;
import dev.loadproof.platform.kafka.Pipeline;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** One or more services running in this process, on one HTTP port. */
public final class Services implements AutoCloseable {
    private final ConfigurableApplicationContext context;

    private Services(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /**
     * Starts the applications and returns once the port is open.
     *
     * @param beans objects that the applications share, which the caller closes
     */
    public static Services start(
            List<Class<?>> applications, Config config, Cluster cluster, int port, List<Object> beans) {
        AccessFilter.requireSafe(config.http());
        Map<String, Object> properties = KafkaConfiguration.binderProperties(cluster);
        properties.put("server.address", config.http().host());
        properties.put("server.port", port);
        try {
            return new Services(new SpringApplicationBuilder(applications.toArray(Class<?>[]::new))
                    .main(applications.get(0))
                    .bannerMode(Banner.Mode.OFF)
                    .logStartupInfo(false)
                    .registerShutdownHook(false)
                    // Not application.properties, which in the working directory would be somebody else's.
                    .properties("spring.config.location=classpath:/loadproof-platform.properties")
                    .initializers(context -> {
                        context.getEnvironment()
                                .getPropertySources()
                                .addFirst(new MapPropertySource("loadproof", properties));
                        Stream.concat(Stream.of(config, cluster), beans.stream())
                                .forEach(bean -> context.getBeanFactory()
                                        .registerSingleton(bean.getClass().getName(), bean));
                    })
                    .run());
        } catch (RuntimeException e) {
            throw explained(e, port);
        }
    }

    private static LoadproofException explained(RuntimeException failure, int port) {
        Throwable innermost = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof LoadproofException ours) {
                return ours;
            }
            if (cause instanceof PortInUseException) {
                return LoadproofException.unavailable(
                        "Port " + port + " is in use. Stop what listens there, or pass --port.", failure);
            }
            innermost = cause;
        }
        return LoadproofException.invalid(
                "The service cannot start: " + innermost.getMessage() + ". Check loadproof.yml.", failure);
    }

    /** The main method of a service's own jar: {@code [--config FILE] [--port PORT]}. */
    public static void main(Class<?> application, int defaultPort, String[] args) {
        // Snowflake's driver ignores some of its settings in a Turkish locale.
        Locale.setDefault(Locale.ROOT);
        try {
            Map<String, String> flags = new HashMap<>();
            for (int i = 0; i < args.length; i += 2) {
                flags.put(args[i].replaceFirst("^--", ""), i + 1 < args.length ? args[i + 1] : "");
            }
            Setting arguments =
                    Setting.of("The command line", "the command line", flags).allowOnly("config", "port");
            Config config = Config.read(
                    arguments.find("config").map(file -> Path.of(file.text())).orElse(null), List.of());
            int port = arguments.integerOr("port", 0, 65_535, defaultPort);
            Services services = start(List.of(application), config, Cluster.configuredIn(config), port, List.of());
            Runtime.getRuntime().addShutdownHook(new Thread(services::close));
        } catch (LoadproofException e) {
            System.err.println(e.message());
            System.exit(2);
        }
    }

    /** Returns when topics exist, schemas are registered and consumers run, however long the cluster takes. */
    public void awaitReady() throws InterruptedException {
        while (context.getBean(Pipeline.class).trouble().isPresent()) {
            Thread.sleep(50);
        }
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    @Override
    public void close() {
        context.close();
    }
}
