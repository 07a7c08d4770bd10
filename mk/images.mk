# The rocm/xlr images. docker/images.txt lists them.

.PHONY: image sif

# The scripts read these from the environment, so that no value passes through a shell.
export ROCM FLAVOUR GFX BASE JAX TOOLS

image: ## build an image: ROCM=7.2, FLAVOUR=slim|default|jax, GFX=gfx1100, BASE=IMAGE
	@docker/image.sh

sif: ## build that image, and make an Apptainer file of it in build/
	@docker/sif.sh $(BUILD)
