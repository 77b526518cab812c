package rigbay.system.swap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.api.Lease;
import rigbay.simulator.Card;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Renderer;
import rigbay.system.Child;

/** No job starts without its mask because a resolver throws. */
class BrokenResolverTest extends InSandbox {
  private static final Card[] CARDS = {Card.nvidia(1), Card.nvidia(2)};

  private String cuda;

  @BeforeEach
  void installCards() throws IOException {
    cuda =
        new Machine(sandbox.folder(), sandbox.vendors(), sandbox.environment())
            .driver("nvidia", Platform.nvidia(CARDS))
            .cuda(CARDS)
            .renderer(Renderer.CUDA);
  }

  @ParameterizedTest
  @ValueSource(strings = {"variables", "masks", "derive", "hides", "resolve"})
  void oneThatLiesInTheFolderIsRejectedOrStartsNoJob(String method) throws Exception {
    BrokenMasks.jar("9.0.0", method).writeTo(pluginFolder.resolve("masks.jar"));

    Child job = sandbox.rigbay("run", "--", cuda);
    assertThat(job.status() + " " + job.out())
        .as("%s", job)
        .isIn("70 ", "0 " + CARDS[0].uuid() + "\n");
    assertThat(job.err() + sandbox.rigbay("plugins", "list").exits(0).out())
        .contains("broken in " + method);
  }

  @Test
  void oneThatIsSwappedInIsRejectedAndTheVersionBeforeMasksTheNextJob() throws Exception {
    play(Swapping.class);
  }

  @Test
  void theFirstJarToComeToARunningHostIsTriedToo() throws Exception {
    play(FirstArrival.class);
  }

  static final class FirstArrival extends Scenario {
    @Override
    void play() throws Exception {
      lease("gpu").close();
      Path jar = BrokenMasks.jar("9.0.0", "a real job").writeTo(folder.resolve("masks.jar"));

      Child.eventually(
          "the jar", () -> plugins.list().stream().anyMatch(each -> each.file().isPresent()));
      assertThat(rejections(jar).toString()).contains("broken in a real job");
    }
  }

  @Test
  void oneThatSetsNoMaskStartsNoJob() throws Exception {
    BrokenMasks.jar("9.0.0", "silence").writeTo(pluginFolder.resolve("masks.jar"));

    assertThat(sandbox.rigbay("run", "--", cuda).exits(70).err()).contains("set no mask");
  }

  @Test
  void aVersionThatLacksAMaskOfTheOneBeforeIsRejected() throws Exception {
    BrokenMasks.jar("9.0.0", "maskless").writeTo(pluginFolder.resolve("masks.jar"));

    assertThat(sandbox.rigbay("plugins", "list").exits(0).out()).contains("no mask for cuda_dev");
  }

  @Test
  void oneThatHangsAfterItsCheckDoesNotHoldUpConfigInit() throws Exception {
    BrokenMasks.jar("9.0.0", "masks after its check").writeTo(pluginFolder.resolve("masks.jar"));
    sandbox.environment().put("RIGBAY_PLUGIN_TIMEOUT", "3s");

    Child init = sandbox.rigbay("config", "init");
    init.status();

    // On a busy machine it is the check that runs out of time.
    assertThat(init.err()).containsAnyOf("no answer in 3 s", "has still not returned");
    init.exits(init.err().contains("is rejected") ? 0 : 1);
  }

  static final class Swapping extends Scenario {
    @Override
    void play() throws Exception {
      for (String method : List.of("variables", "masks", "derive", "hides", "resolve")) {
        assertThatThrownBy(() -> install(BrokenMasks.jar("9.0.0", method)))
            .hasMessageContainingAll("is rejected", "broken in " + method);
        try (Lease lease = lease("gpu")) {
          assertThat(lease.applyTo(new ProcessBuilder()).environment())
              .containsEntry("CUDA_VISIBLE_DEVICES", "GPU-" + Card.nvidia(1).uuid());
        }
      }
      install(BrokenMasks.jar("9.0.0", "none"));
      assertThat(states("rigbay.tags.masks")).contains("9.0.0 ACTIVE");
    }
  }
}
