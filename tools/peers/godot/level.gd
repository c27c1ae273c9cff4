extends "res://race.gd"
# A test of one level. It runs right and jumps on given ticks, and passes if it reaches the exit
# with every coin. The character has Gamma's default speeds, in units and seconds.

const SPEED: float = 8.0
const ACCELERATION: float = 96.0
const GRAVITY: float = 50.0
const JUMP_HEIGHT: float = 3.25

var _character: KinematicBody2D = KinematicBody2D.new()
var _velocity: Vector2 = Vector2.ZERO
var _score: int = 0


func _initialize() -> void:
	OS.exit_code = 1
	add_terrain()
	add_box(_character, Vector2.ONE, Vector2.ONE, 1)
	for cell in work.coins:
		_add_area(cell, "_on_coin_entered")
	_add_area(work.exit, "_on_exit_entered")


func _iteration(delta: float) -> bool:
	_velocity.x = min(_velocity.x + ACCELERATION * UNIT * delta, SPEED * UNIT)
	_velocity.y += GRAVITY * UNIT * delta
	if tick % int(work.period) == int(work.jump_tick) and _character.is_on_floor():
		_velocity.y = -sqrt(2 * GRAVITY * JUMP_HEIGHT) * UNIT
	_velocity = _character.move_and_slide(_velocity, Vector2.UP)
	tick += 1
	if tick > int(work.ticks):
		quit()
	return false


func _add_area(cell: Array, method: String) -> void:
	var area: Area2D = Area2D.new()
	add_box(area, Vector2(cell[0], cell[1]), Vector2.ONE, 2)
	area.connect("body_entered", self, method, [area])


func _on_coin_entered(_body: Node, coin: Area2D) -> void:
	_score += 1
	coin.queue_free()


func _on_exit_entered(_body: Node, _exit: Area2D) -> void:
	quit(0 if _score == work.coins.size() else 1)
