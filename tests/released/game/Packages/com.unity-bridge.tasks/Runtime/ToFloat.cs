using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>An Integer as a Float, for the package's arithmetic, which would read it as 0.</summary>
    [Task(Title = "ToFloat")]
    [Input(Title = "Value", Type = ValueType.Other, Order = 0)]
    [Output(Title = "Result", Type = ValueType.Float, Order = 0)]
    public class ToFloat : Task
    {
        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            return ResultData.Hold(data, (float)Ports.Number(data.getValue("Value")));
        }
    }
}
