package rigbay.system.studio;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rigbay.system.Child;
import rigbay.system.Sandbox;
import rigbay.system.opengl.Xvfb;
import rigbay.system.swap.PluginJar;

/** Four real windows under Xvfb, driven by real X events. */
class ViewTest {
  private static final int WIDTH = 192;
  private static final int HEIGHT = 128;

  /** The rows above the caption. */
  private static final int CLEAR_ROWS = 60;

  private static final String SIZE = WIDTH + "x" + HEIGHT;

  private Sandbox box;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    box = new Sandbox(folder);
  }

  @AfterEach
  void close() {
    box.close();
  }

  @Test
  void withNoDisplayItSaysSoPlainly() throws Exception {
    assertThat(box.rigbay("view").exits(69).err())
        .isEqualTo(
            "rigbay: view needs a display, and DISPLAY is not set; to make a picture without one, use rigbay render\n");
    box.environment().put("DISPLAY", "no display");
    assertThat(box.rigbay("view").exits(69).err())
        .startsWith("rigbay: view needs a display with OpenGL")
        .hasLineCount(1);
    assertThat(box.rigbay("view", "--viewports", "0").exits(2).err()).contains("from 1 to 64");
  }

  @Test
  void withoutALibraryThatWindowsNeedItNamesThePackages() throws Exception {
    Xvfb.start(box);
    Files.createFile(box.work().resolve("libXcursor.so.1"));
    box.environment().put("LD_LIBRARY_PATH", box.work().toString());
    assertThat(box.rigbay("view").exits(69).err())
        .startsWith("rigbay: view cannot load its window toolkit")
        .contains("libxcursor1");
  }

  @Test
  void fourViewportsKeepTheirPixelsThroughASwapAndNeverDisturbEachOther() throws Exception {
    box.rigbay("render", "--size", SIZE, "--samples", "8", "--out", "reference.png").exits(0);
    BufferedImage reference = read("reference.png");
    Xvfb.start(box);
    Child view = box.rigbay("view", "--viewports", "4", "--size", SIZE, "--samples", "8");
    List<String> windows = new ArrayList<>();
    for (int number = 1; number <= 4; number++) {
      view.prints("viewport " + number + " has 8 samples");
      windows.add(xdotool("search", "--sync", "--name", "Rigbay viewport " + number).strip());
    }
    assertThat(title(windows.get(0)))
        .contains("cpu0", "rigbay.vendor.pocl 0.", "frames copied", "quirks: ", "a second");

    swap("9.0.0");

    for (int number = 1; number <= 4; number++) {
      view.prints("viewport " + number + " moved to rigbay.vendor.pocl 9.0.0 with 8 samples");
      String window = windows.get(number - 1);
      Child.eventually("the new caption", () -> title(window).contains("pocl 9.0.0"));
      assertThat(shows(window, reference)).isTrue();
    }

    xdotool(
        "mousemove",
        "--window",
        windows.get(0),
        "50",
        "30",
        "mousedown",
        "1",
        "mousemove",
        "--window",
        windows.get(0),
        "150",
        "40",
        "mouseup",
        "1");
    Child.eventually("the orbit", () -> !shows(windows.get(0), reference));
    xdotool("mousemove", "--window", windows.get(1), "50", "30", "click", "4");
    Child.eventually("the zoom", () -> !shows(windows.get(1), reference));
    press(windows.get(0), "Escape");
    Child.eventually(
        "three windows", () -> xdotool("search", "--name", "Rigbay viewport").lines().count() == 3);
    xdotool("windowsize", windows.get(3), "150", "90");
    Child.eventually(
        "the resized picture", () -> view.err().split("viewport 4 has 8 samples", -1).length > 2);

    assertThat(shows(windows.get(2), reference)).isTrue();
    press(windows.get(2), "s");
    view.prints("rigbay-viewport-3-1.png");
    assertThat(box.work().resolve("rigbay-viewport-3-1.png"))
        .hasSameBinaryContentAs(box.work().resolve("reference.png"));
    press(windows.get(3), "s");
    view.prints("rigbay-viewport-4-1.png");
    assertThat(read("rigbay-viewport-4-1.png").getWidth()).isEqualTo(150);

    for (String window : windows.subList(1, 4)) {
      press(window, "Escape");
    }
    assertThat(view.exits(0).err().lines())
        .allMatch(line -> line.matches("viewport \\d (has|moved to) .*"));
  }

  @Test
  void aSwapInMidFlightLosesNoSample() throws Exception {
    Xvfb.start(box);
    Child view = box.rigbay("view", "--viewports", "2", "--size", SIZE);
    // xdotool dies if a window goes while it searches, as those do that JOGL makes to begin with.
    String[] search = {"search", "--sync", "--name", "Rigbay viewport 2.* [1-9][0-9]+ samples"};
    Child.eventually("the second viewport", () -> !xdotool(search).isBlank());
    String window = xdotool(search).strip();
    int before = number(title(window), "(\\d+) samples a pixel");

    swap("9.0.0");

    assertThat(
            number(
                view.prints("viewport 2 moved to").err(),
                "viewport 2 moved to .* with (\\d+) samples"))
        .isGreaterThanOrEqualTo(before);
    view.process().destroy();
    assertThat(view.exits(143).err()).doesNotContain("Exception", "without waiting");
  }

  @Test
  void aViewportStaysOnItsVersionIfTheNextFailsInTheDriver() throws Exception {
    Xvfb.start(box);
    Child view = box.rigbay("view", "--viewports", "1", "--size", SIZE, "--samples", "2");
    view.prints("viewport 1 has 2 samples");

    // The program builds, and lacks a kernel.
    PluginJar.like("vendor-pocl", "9.0.0")
        .file(
            "rigbay.toml",
            "[rigbay.workarounds.a]\nmatches = '(platform.name=Portable*)'\nbuild_options = '-Ddevelop=other'\n")
        .writeTo(Files.createDirectories(box.folder().resolve("plugins")).resolve("pocl.jar"));

    Child.eventually(
        "the move",
        () ->
            view.err()
                .lines()
                .anyMatch(line -> line.matches("(?!viewport 1 has 2).*viewport 1.*")));
    assertThat(view.err())
        .contains("viewport 1 stays on rigbay.vendor.pocl 0.")
        .doesNotContain("has closed");
  }

  private void swap(String version) throws IOException {
    PluginJar.like("vendor-pocl", version)
        .writeTo(Files.createDirectories(box.folder().resolve("plugins")).resolve("pocl.jar"));
  }

  /** Compares what the X server holds with a picture. */
  private boolean shows(String window, BufferedImage expected) throws Exception {
    box.start(List.of("import", "-silent", "-window", window, "PNG24:screen.png")).exits(0);
    return Arrays.equals(
        read("screen.png").getRGB(0, 0, WIDTH, CLEAR_ROWS, null, 0, WIDTH),
        expected.getRGB(0, 0, WIDTH, CLEAR_ROWS, null, 0, WIDTH));
  }

  private void press(String window, String key) throws Exception {
    xdotool(
        "mousemove", "--window", window, "20", "20", "windowfocus", "--sync", window, "key", key);
  }

  private String title(String window) throws Exception {
    return xdotool("getwindowname", window);
  }

  private String xdotool(String... arguments) throws Exception {
    Child xdotool = box.start(List.of("xdotool"), arguments);
    xdotool.status();
    return xdotool.out();
  }

  private BufferedImage read(String name) throws IOException {
    return ImageIO.read(box.work().resolve(name).toFile());
  }

  private static int number(String text, String pattern) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
    return Integer.parseInt(found.group(1));
  }
}
