package rigbay.system.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import rigbay.simulator.Card;
import rigbay.simulator.Event;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.system.Child;
import rigbay.system.RealDriver;
import rigbay.system.Sandbox;
import rigbay.system.opencl.Facts;

class RenderTest extends CommandTest {
  @Test
  void itWritesTheBoxAndSaysWhere() throws Exception {
    Child render = render("my box.png", "60x40", "8").exits(0);

    BufferedImage image = image("my box.png");
    assertThat(render.out())
        .isEqualTo("Wrote " + box.work().toRealPath().resolve("my box.png") + "\n");
    assertThat(render.err()).contains("on cpu0").doesNotContain("\r", "\u001b");
    assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(60, 40);
    assertThat(channel(image, 3, 20, 0)).isGreaterThan(2 * channel(image, 3, 20, 1));
    assertThat(channel(image, 56, 20, 1)).isGreaterThan(channel(image, 56, 20, 0));
    assertThat(channel(image, 30, 4, 2)).as("the lamp").isGreaterThan(240);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POCL")
  void everyRealDriverAgreesWithPoclToAMeanOf4In255(RealDriver driver) throws Exception {
    String samples = driver == RealDriver.OCLGRIND ? "1" : "32";
    render("pocl.png", "36x24", samples).exits(0);
    Facts.real(box, driver);
    render("other.png", "36x24", samples).exits(0);

    BufferedImage pocl = image("pocl.png");
    BufferedImage other = image("other.png");
    double difference = 0;
    for (int i = 0; i < 36 * 24 * 3; i++) {
      int x = i / 3 % 36;
      int y = i / 3 / 36;
      difference += Math.abs(channel(pocl, x, y, i % 3) - channel(other, x, y, i % 3));
    }
    assertThat(difference / (36 * 24 * 3)).isLessThanOrEqualTo(4);
  }

  @Test
  void itPrefersAGpuThatHasOpenClAndFallsBackToACpu() throws Exception {
    Card cudaOnly = Card.nvidia(1).memory(1L << 30);
    Card usable = Card.amd(2);
    Machine machine = besidePocl().cuda(cudaOnly).driver("amd", Platform.amd(usable));

    render("gpu.png", "8x8", "1").exits(0);
    assertThat(machine.log(Event.Kind.KERNEL)).extracting(Event::uuid).containsOnly(usable.uuid());

    box.rigbay("quarantine", "add", "gpu1").exits(0);
    assertThat(render("cpu.png", "8x8", "1").exits(0).err()).contains("trying a cpu", "on cpu0");
  }

  @Test
  void aGpuWithoutOpenClDoesNotMakeItTakeAnIntegratedOne() throws Exception {
    Card discrete = Card.amd(3);
    Machine machine =
        simulated()
            .cuda(Card.nvidia(2))
            .driver("intel", Platform.intel(Card.intel(1)))
            .driver("amd", Platform.amd(discrete));

    render("gpu.png", "8x8", "1").exits(0);
    assertThat(machine.log(Event.Kind.KERNEL))
        .extracting(Event::uuid)
        .containsOnly(discrete.uuid());
  }

  @Test
  void twoDevicesMakeThePictureThatOneDoes() throws Exception {
    box.environment().put("POCL_DEVICES", "pthread pthread");
    render("one.png", "520x20", "2").exits(0);

    Child two =
        box.rigbay("render", "--out=two.png", "--size=520x20", "--samples=2", "--device=cpu:2");

    assertThat(two.exits(0).err()).contains("on cpu0", "on cpu1");
    assertThat(box.work().resolve("two.png")).hasSameBinaryContentAs(box.work().resolve("one.png"));
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "TERM, 143", "KILL, 137"})
  void anInterruptedRenderLeavesTheOldFileAndNothingElse(String signal, int status)
      throws Exception {
    Path old = Files.writeString(box.work().resolve("box.png"), "the old picture");
    // A test that runs in the background inherits an ignored SIGINT.
    List<String> rigbay = List.of("env", "--default-signal", Sandbox.HOME + "/bin/rigbay");
    Child render =
        box.start(rigbay, "render", "--out=box.png", "--samples=50000000").prints("Rendering");

    box.start(List.of("sh", "-c", "kill -" + signal + " " + render.process().pid())).exits(0);

    assertThat(plainError(render.exits(status))).doesNotContain("Rendered");
    assertThat(render.out()).isEmpty();
    assertThat(names(box.work())).containsExactly("box.png");
    assertThat(old).hasContent("the old picture");
  }

  @Test
  void aSignalEndsARenderWhoseDriverHangs() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(Card.nvidia(1)));
    machine.faults("nvidia", Fault.hang(Stage.KERNEL));
    box.environment().remove("RIGBAY_EXIT_TIMEOUT");
    Child render = endlessRender("box.png");
    Child.eventually("the hang", () -> !machine.log(Event.Kind.FAULT).isEmpty());

    render.process().destroy();

    assertThat(plainError(render.exits(143))).contains("without waiting for the driver");
    assertThat(names(box.work())).isEmpty();
  }

  @Test
  void absurdOptionsAreRefusedBeforeAnyDriverIsAsked() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(Card.nvidia(1)));

    assertThat(plainError(render("no/such/box.png", "8x8", "1").exits(2))).contains("no folder");
    assertThat(plainError(render("box.png", "99999x99999", "1").exits(2))).contains("--size");

    assertThat(machine.log()).isEmpty();
    assertThat(names(box.work())).isEmpty();
  }

  @Test
  void aTerminalGetsAProgressBar() throws Exception {
    box.environment().put("TERM", "xterm");
    box.environment().put("BIN", Sandbox.HOME + "/bin");
    String command = "\"$BIN/rigbay\" render --out box.png --samples 50000000";

    Child terminal = box.start(List.of("script", "--quiet", "--command", command, "/dev/null"));

    assertThat(terminal.prints("-] 0%").out()).contains("\r\u001b[K[---");
  }

  private Child render(String out, String size, String samples) throws Exception {
    return box.rigbay("render", "--out", out, "--size", size, "--samples", samples);
  }

  private BufferedImage image(String name) throws Exception {
    return ImageIO.read(box.work().resolve(name).toFile());
  }

  private static int channel(BufferedImage image, int x, int y, int channel) {
    return image.getRGB(x, y) >> (16 - 8 * channel) & 0xff;
  }
}
