# The server with your baked games, which can be of any size. From a folder of .hgame files:
#   docker build -f games.Dockerfile --build-arg SERVER=REGISTRY/hantei-server:VERSION -t my-hantei-server .
ARG SERVER=hantei-server
FROM ${SERVER}
COPY --chown=10001:10001 *.hgame /var/lib/hantei/games/
ENV HANTEI_GAME=/var/lib/hantei/games
