package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.testkit.Needs;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Both programs are named to Selenium, so that it downloads nothing. */
final class Browser implements AutoCloseable {

    private final ChromeDriver driver;
    private final String url;

    Browser(String url, Path profile) {
        this.url = url;
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--window-size=1280,900",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + profile);
        options.setExperimentalOption(
                "prefs",
                Map.of(
                        "download.default_directory",
                        profile.resolve("downloads").toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String... names) {
        Optional<File> found = Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst();
        Needs.require(found.isPresent(), names[0] + " on the PATH");
        return found.orElseThrow();
    }

    /** Opens a page in a fresh document, with the token that the tab has. */
    void open(String page) {
        driver.get("about:blank");
        driver.get(url + "/#" + page);
    }

    /** Waits for the first visible element that fits the selector and contains the text. */
    WebElement find(String selector, String text) {
        AtomicReference<WebElement> found = new AtomicReference<>();
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreException(WebDriverException.class)
                .untilAsserted(() -> {
                    found.set((WebElement) driver.executeScript(
                            "return [...document.querySelectorAll(arguments[0])].find(one => (one.closest('select') ?? one).checkVisibility() && one.textContent.includes(arguments[1]))",
                            selector,
                            text));
                    assertThat(found.get())
                            .as(() -> "%s with \"%s\" in:%n%s".formatted(selector, text, texts("body")))
                            .isNotNull();
                });
        return found.get();
    }

    void awaitNo(String selector, String text) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(texts(selector)).noneMatch(shown -> shown.contains(text)));
    }

    void back() {
        driver.navigate().back();
    }

    /** A window cannot be made as narrow as a phone. */
    void setWidth(int pixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    /** A part that updates by itself may be replaced between being found and being clicked. */
    void click(String selector, String text) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> find(selector, text).click());
    }

    void type(String selector, CharSequence... keys) {
        WebElement input = find(selector, "");
        input.clear();
        input.sendKeys(keys);
    }

    /** Presses keys wherever the focus is. */
    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Script errors and refusals of the content security policy since the last call; not the API's own refusals. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/v1/.*status of 4\\d\\d.*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
