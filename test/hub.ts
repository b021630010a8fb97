import { pretrainedFile } from '../training/hub.ts';

/** Downloads what a test needs of a pretrained model, or skips the test with the reason. In CI it fails instead. */
export async function needPretrained({ skip }, source, files = ['config.json', 'tokenizer.json', 'model.safetensors']) {
  try {
    for (const file of files) await pretrainedFile(source, file);
  } catch (error) {
    if (process.env.CI) throw error;
    skip(`needs ${source} from the hub: ${error.message}`);
  }
}
